function textOf(parts) {
  return parts.map((part) => (part.type === 'toolResult' ? textOf(part.content) : (part.text ?? ''))).join('\n');
}

/** The test's side of the model that the driver extension puts in the picker. */
export class ScriptedModel {
  requests = [];
  #steps = [];

  /**
   * One step answers one request: a string, `{ tool, input }`, a list of those, or a function from the request to
   * any of them. `tool` is the end of an offered tool's name. Past the script, the model says "Done."
   */
  script(...steps) {
    this.#steps = steps;
    this.requests = [];
  }

  async answer(sent) {
    const results = sent.messages.flatMap(({ parts }) => parts).filter((part) => part.type === 'toolResult');
    const request = {
      ...sent,
      text: sent.messages.map(({ parts }) => textOf(parts)).join('\n'),
      results: results.map((result) => textOf(result.content)),
    };
    this.requests.push(request);
    const step = this.#steps.shift() ?? 'Done.';
    const parts = [typeof step === 'function' ? await step(request) : step].flat();
    return parts.map((part) => {
      if (typeof part === 'string') return part;
      const offered = request.tools.find(({ name }) => name === part.tool || name.endsWith(`_${part.tool}`));
      return { name: offered?.name ?? part.tool, input: part.input ?? {} };
    });
  }
}
