// Stands for another window: `record-writer.ts <folder> <name> <count>`.
import { Redactor } from '../../../src/core/base/redactor';
import { CallRecord } from '../../../src/core/gate/record/call-record';
import { write } from './record-entries';

const [folder, name, count] = process.argv.slice(2);
const record = new CallRecord(folder, new Redactor(), { fileBytes: 100_000, files: 1000, payloadBytes: 0 });
process.once('message', () => {
  for (let n = 0; n < Number(count); n++) write(record, `${name}${n}`, { padding: 'é'.repeat(n % 3000) });
  process.disconnect();
});
process.send('ready');
