import { randomUUID } from 'node:crypto';
import { estimateTokens } from '../../llm/estimate-tokens.ts';
import type { Message, ModelCall, ModelReply } from '../../llm/exchange.ts';
import { CODE_TOOLS } from '../../protocol/code.ts';
import type { Actor } from '../../protocol/event.ts';
import { Problem } from '../../protocol/problem.ts';
import type { Member } from '../agents/roster.ts';
import { codeToolsFor } from '../custom-code/offer.ts';
import { type Misnamed, misnamedAverage } from '../numbers/misnamed-average.ts';
import type { Transcript } from '../past-turns.ts';
import { hasPlaceholder } from '../privacy/placeholders.ts';
import { WORDING } from '../wording.ts';
import { compact } from './compact.ts';
import { historyFor, type Recollection } from './history.ts';
import type { Inquiry } from './inquiry.ts';
import { PLACEHOLDER_RULES, systemPrompt } from './prompt.ts';
import { type Finding, type Ran, runCall } from './run-call.ts';
import { steeringTools } from './steering-tools.ts';
import { Toolbox } from './toolbox.ts';

/** `rounds` is shared with every agent that this one delegates to, so that delegation cannot multiply the limit. */
export type Assignment = {
  task: string;
  rounds: { limit: number; used: number };
  /** The agents that delegated, outermost first, and the call by which the last one did. */
  chain?: string[];
  within?: string;
};

const OVERFLOW_RETRIES = 2;
/** A model that makes the same call this often, with the same outcome, will get no further. */
const MOST_TRIES = 3;
/** Each repair of code costs the user a confirmation, too. */
const MOST_FAILED_RUNS = 5;
/** With less room than this, a model is a small one, which mixes up the arguments of several tools. */
const ROOMY_TOKENS = 8192;
const AT_THE_LIMIT =
  'You have no tool calls left. Answer now from what you have found, and say plainly what you did not get to.';
const AFTER_SILENCE = 'You wrote nothing. Answer the question now, or call a tool.';
const AFTER_UNRUN_SQL = 'That SQL has not run. Call run_query with it, then answer from the result.';
const AFTER_AVERAGE =
  'Your SQL computed an average, which is no median or percentile. Compute what was asked, or call it an average.';
const REPEATED = 'You made this very call before. Use what it gave, or do something else.';

/** One agent reasoning and acting on one task, until it answers, asks back or runs out of rounds. */
export class AgentRun {
  readonly inquiry: Inquiry;
  readonly agent: Member;
  readonly assignment: Assignment;
  readonly actor: Actor;
  /** By round, with those of the agents that it delegated to. */
  readonly findings: Finding[][] = [];
  /** Itself, and the agents that it delegated to. */
  readonly agents: Member[];
  readonly denied: string[] = [];
  /** As the model wrote it, with its placeholders. */
  text = '';
  /** Set when it put a question to the user. */
  choices?: string[];
  ending?: 'limit' | 'stuck' | 'length' | 'filtered';
  /** The tool of each call that failed. */
  readonly failed: string[] = [];
  /** A delegation runs alone, so this is its id while it does. */
  lastCallId = '';
  /** Nothing of the user's data has come within its reach. */
  isPublic: boolean;
  private readonly history: Recollection[];
  private readonly messages: Message[];
  private readonly toolbox: Toolbox;
  private readonly system: string;
  private readonly callsMade = new Map<string, number>();
  private hasCompacted = false;

  constructor(inquiry: Inquiry, agent: Member, assignment: Assignment) {
    this.inquiry = inquiry;
    this.agent = agent;
    this.agents = [agent];
    this.assignment = assignment;
    this.actor = { agent: agent.name, ...(assignment.within && { within: assignment.within }) };
    this.history = assignment.within ? [] : historyFor(agent, inquiry);
    this.messages = [{ role: 'user', text: assignment.task }];
    this.isPublic =
      !agent.readsTables && this.history.every(({ isPublic }) => isPublic) && !hasPlaceholder(assignment.task);
    this.system = systemPrompt(agent, inquiry);
    const tools = [...inquiry.desk.services.tools.values(), ...steeringTools(this)].filter(
      ({ name }) => inquiry.wantsCode !== false || !CODE_TOOLS.includes(name),
    );
    const shown = inquiry.room.tokens < ROOMY_TOKENS ? { ...agent, core: agent.core?.slice(0, 1) } : agent;
    this.toolbox = new Toolbox(shown, tools, assignment.task, {
      suggested: agent.readsTables ? inquiry.recognised().tools : [],
      first: codeToolsFor(assignment.task, inquiry),
      isUsable: (tool) => !(tool.onHost || tool.sandboxed) || inquiry.desk.canRun(tool),
    });
  }

  misnamedAverage(text: string): Misnamed | undefined {
    return misnamedAverage(text, this.assignment.task, this.findings.flat());
  }

  /** For a task that this agent hands on. */
  delegate(agent: Member, task: string, within: string): AgentRun {
    const { rounds, chain = [] } = this.assignment;
    return new AgentRun(this.inquiry, agent, { task, rounds, chain: [...chain, this.agent.name], within });
  }

  async run(): Promise<void> {
    const { rounds } = this.assignment;
    let wasNudged = false;
    while (rounds.used < rounds.limit && !this.ending) {
      rounds.used++;
      const { message, finish } = await this.think('auto');
      if (message.text.trim() || message.calls.length > 0) this.messages.push(message);
      if (message.calls.length > 0) {
        await this.act(message.calls);
        if (this.choices) return;
        continue;
      }
      const nudge = wasNudged || finish !== 'stop' ? undefined : this.nudgeFor(message.text);
      if (nudge === undefined) {
        this.text = message.text.trim();
        if (finish === 'length' || finish === 'filtered') this.ending = finish;
        return;
      }
      wasNudged = true;
      this.messages.push({ role: 'user', text: nudge });
    }
    this.ending ??= 'limit';
    this.messages.push({ role: 'user', text: AT_THE_LIMIT });
    const { message } = await this.think('none');
    this.text = message.calls.length > 0 ? '' : message.text.trim();
  }

  /** It ends with the agent's last word, so that the next question can follow it whatever cut this turn short. */
  transcript(): Transcript {
    const last = this.messages.at(-1);
    const isClosed = last?.role === 'assistant' && !last.calls?.length;
    const closing: Message = { role: 'assistant', text: this.text || '[This was cut short before an answer.]' };
    const messages = isClosed ? this.messages : [...this.messages, closing];
    const { level, placeholders } = this.inquiry.disclosure;
    const held = placeholders.usedIn(JSON.stringify(messages));
    return { agent: this.agent.name, privacy: level, isPublic: this.isPublic, messages, held };
  }

  private nudgeFor(text: string): string | undefined {
    if (!text.trim()) return AFTER_SILENCE;
    if (this.misnamedAverage(text)) return AFTER_AVERAGE;
    const holdsSql = /(^|```\w*\s*)(select|with)\b[\s\S]+\bfrom\b/i.test(text) && /```|^SELECT/.test(text);
    const wantsSql = /\b(sql|query)\b|查询语句/i.test(this.assignment.task);
    return holdsSql && !wantsSql && this.agent.readsTables && this.findings.flat().length === 0
      ? AFTER_UNRUN_SQL
      : undefined;
  }

  private async think(toolChoice: 'auto' | 'none'): Promise<ModelReply> {
    const { inquiry, actor } = this;
    const { turn } = inquiry.desk;
    const tools = this.toolbox.forModel(inquiry.workspace.catalog);
    const preamble = this.system + JSON.stringify(tools);
    let { tokens } = inquiry.room;
    for (let retries = 0; ; retries++) {
      const { messages, isCut } = compact(preamble, this.history, this.messages, tokens);
      if (isCut && !this.hasCompacted)
        turn.emit({ type: 'step', step: 'compact', label: WORDING[turn.language].compacted });
      this.hasCompacted ||= isCut;
      const isVeiled = [this.system, ...messages.map(({ text }) => text)].some(hasPlaceholder);
      const needsRules = isVeiled || (inquiry.disclosure.level === 'schema' && this.agent.readsTables);
      const request = {
        system: needsRules ? `${this.system}\n\n${PLACEHOLDER_RULES}` : this.system,
        messages,
        ...(tools.length > 0 && { tools, toolChoice }),
      };
      try {
        return await inquiry.complete('act', request, actor);
      } catch (error) {
        if (retries === OVERFLOW_RETRIES || !(error instanceof Problem) || error.code !== 'context_overflow')
          throw error;
        tokens = estimateTokens(preamble) + estimateTokens(messages.map(({ text }) => text).join()) / 2;
      }
    }
  }

  /** Calls that only read run side by side. Any other waits for those before it, and those after it wait for it. */
  private async act(calls: ModelCall[]): Promise<void> {
    const { inquiry, agent, actor, toolbox } = this;
    const approvedTask = this.assignment.within && this.assignment.task;
    const running: Promise<Ran>[] = [];
    let barrier: Promise<unknown> = Promise.resolve();
    for (const call of calls) {
      const isAlone =
        !agent.isSealed && (toolbox.registry.get(call.tool)?.effect !== 'read' || call.tool === 'delegate');
      const ran: Promise<Ran> = (isAlone ? Promise.all(running) : barrier).then(() => {
        this.lastCallId = randomUUID();
        return runCall(call, this.lastCallId, { inquiry, agent, actor, toolbox, approvedTask });
      });
      if (isAlone) barrier = ran;
      running.push(ran);
    }
    const results = await Promise.all(running);
    for (const [at, { message, status, isPublic }] of results.entries()) {
      const args = Object.entries(calls[at]?.args ?? {}).sort();
      const key = JSON.stringify([calls[at]?.tool, args, status === 'done' && message.text]);
      const times = (this.callsMade.get(key) ?? 0) + 1;
      const isStillShown = status === 'done' && !this.hasCompacted;
      const repeated = { ...message, text: isStillShown ? REPEATED : `${message.text}\n${REPEATED}` };
      this.messages.push(times > 1 ? repeated : message);
      this.callsMade.set(key, times);
      if (times >= MOST_TRIES) this.ending = 'stuck';
      this.isPublic &&= isPublic || status === 'denied';
      if (status === 'failed') this.failed.push(calls[at]?.tool ?? '');
      if (status === 'denied') this.denied.push(calls[at]?.tool ?? '');
    }
    if (this.failed.filter((tool) => CODE_TOOLS.includes(tool)).length >= MOST_FAILED_RUNS) this.ending = 'stuck';
    this.findings.push(results.flatMap(({ finding }) => finding ?? []));
    inquiry.desk.turn.work.signal?.throwIfAborted();
  }
}
