const OPEN = '<think>';
const CLOSE = '</think>';

/** Drops the `<think>` block that opens the answer when a server leaves reasoning in the text. */
export class ThinkFilter {
  private state: 'start' | 'thinking' | 'afterThinking' | 'answer' = 'start';
  private held = '';

  /** Takes the next piece of text and returns what can be shown. */
  push(piece: string): string {
    if (this.state === 'answer') return piece;
    this.held += piece;
    if (this.state === 'start') {
      const start = this.held.trimStart();
      if (start.startsWith(OPEN)) this.state = 'thinking';
      else if (OPEN.startsWith(start)) return '';
    }
    if (this.state === 'thinking') {
      const end = this.held.indexOf(CLOSE);
      this.held = end < 0 ? this.held.slice(-CLOSE.length) : this.held.slice(end + CLOSE.length);
      if (end < 0) return '';
      this.state = 'afterThinking';
    }
    if (this.state === 'afterThinking') this.held = this.held.trimStart();
    if (this.held) this.state = 'answer';
    return this.held;
  }

  /** Text that only looked like the start of the tag. */
  end(): string {
    return this.state === 'start' && this.held.trim() ? this.held : '';
  }
}
