/** Errs high. Asking the model to count would cost a round trip for every piece of text. */
export function estimateTokens(text: string): number {
  const extraBytes = Buffer.byteLength(text) - text.length;
  return Math.ceil(text.length / 3.5 + extraBytes / 3);
}
