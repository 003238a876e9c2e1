/** Records one allowed call and its result. */
export function write(record, recordId, args = {}, result = { content: [] }) {
  const facts = { recordId, server: 's', subject: 'echo', args };
  record.writeDecision({ ...facts, kind: 'tool', caller: { origin: 'api' }, decision: { allowed: true, by: 'user' } });
  record.writeOutcome({ ...facts, status: 'done', durationMs: 1, result });
}
