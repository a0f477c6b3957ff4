import { Problem } from '../protocol/problem.ts';
import type { ToolCall } from '../protocol/tool-call.ts';
import type { Tool, ToolContext, ToolResult } from './define-tool.ts';

export type Registry = ReadonlyMap<string, Tool>;

export function findTool(registry: Registry, name: string): Tool {
  const tool = registry.get(name);
  if (tool) return tool;
  throw new Problem({ code: 'unknown_tool', message: `There is no tool "${name}".`, candidates: [...registry.keys()] });
}

/** The one way to run a tool, whoever asks: validate, then run under a deadline. */
export async function invoke(
  registry: Registry,
  call: ToolCall,
  context: ToolContext,
  timeoutSeconds: number,
): Promise<ToolResult> {
  const tool = findTool(registry, call.tool);
  const input = validate(tool, call.args);
  const deadline = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  const signal = context.signal ? AbortSignal.any([context.signal, deadline]) : deadline;
  try {
    signal.throwIfAborted();
    return await tool.run(input, { ...context, signal });
  } catch (error) {
    if (!deadline.aborted) throw error;
    throw new Problem({
      code: 'timeout',
      message: `${tool.name} did not finish within ${timeoutSeconds} s.`,
      hint: 'Narrow the question, or allow more time with --timeout.',
    });
  }
}

function validate(tool: Tool, args: ToolCall['args']): Record<string, unknown> {
  // Strict, because a misspelt argument that was dropped would change the answer in silence.
  // Compiling a parser for each shape would cost more than it saves on a few arguments.
  const parsed = tool.input.strict().safeParse(args, { jitless: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length ? `${path.join('.')}: ${message}` : message,
  );
  throw new Problem({
    code: 'invalid_arguments',
    message: `Wrong arguments for ${tool.name} (${faults.join('; ')}).`,
    hint: `It takes: ${Object.keys(tool.input.shape).join(', ') || 'nothing'}.`,
  });
}
