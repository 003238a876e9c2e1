import * as vscode from 'vscode';
import type { Agent } from '../../core/agent/agent';
import { OUTSIDE_TOOL_NAMES } from '../../core/agent/outside-tools';
import { signalOf } from '../cancellation';

/** No tool has `prepareInvocation`: it may run with no call after it, so the gate decides in `invoke`. */
export function registerAgentTools(agent: Agent): vscode.Disposable {
  return vscode.Disposable.from(
    ...OUTSIDE_TOOL_NAMES.map((name) =>
      vscode.lm.registerTool(name, {
        async invoke({ input, tokenizationOptions }, token) {
          const answer = await agent.outsideTools.invoke(
            name,
            input,
            signalOf(token),
            tokenizationOptions?.tokenBudget,
          );
          return new vscode.LanguageModelToolResult(
            answer.map((part) =>
              part.type === 'text'
                ? new vscode.LanguageModelTextPart(part.text)
                : vscode.LanguageModelDataPart.image(Buffer.from(part.data, 'base64'), part.mimeType),
            ),
          );
        },
      }),
    ),
  );
}
