import type { Query } from '../protocol/query.ts';
import { describeQuery } from '../query/describe.ts';
import { askDateOrder, askWhichColumn } from './ask-back.ts';
import { doubtAbout } from './doubt.ts';
import { nodesOf, unique } from './expressions.ts';
import type { Obstacle } from './impasse.ts';
import type { Lexicon } from './lexicon/lexicon.ts';
import { MESSAGES, type Messages } from './messages.ts';
import { type Call, isDecisive, MARGIN, MOST_STRAIN, type Reading, type Setting } from './read.ts';
import { type Lattice, textOf } from './tagging/lattice.ts';
import { explainUnknown, reworded } from './unknown-words.ts';
import type { Choice, Verdict } from './verdict.ts';

/** Answers when one plan accounts for every word and clears the margin; otherwise asks, or says what is in the way. */
export function decide(readings: Reading[], lattice: Lattice, lexicon: Lexicon, setting: Setting): Verdict {
  const say = MESSAGES[setting.language];
  const [plainest] = readings;
  const best = readings.find(isDecisive);
  if (!plainest) return { outcome: 'decline', text: say.unclear };
  if (plainest.outcome === 'blocked' && (!best || best.cost - plainest.cost > MOST_STRAIN)) {
    const { obstacle, path } = plainest;
    return obstacle.why === 'unplaced' && obstacle.isUnknown && obstacle.at
      ? explainUnknown([{ at: obstacle.at }], path, lattice, lexicon, say)
      : explain(obstacle, lattice, say);
  }
  switch (best?.outcome) {
    case 'unknown':
      return explainUnknown(best.words, best.path, lattice, lexicon, say);
    case 'blocked':
      return explain(best.obstacle, lattice, say);
    case 'chat': {
      const topic = (['help', 'thanks', 'greeting'] as const).find((cue) => best.cues.has(cue));
      return topic ? { outcome: 'chat', text: say[topic] } : { outcome: 'decline', text: say.nothingAsked };
    }
    case 'call': {
      const rivals = readings.filter(
        (reading): reading is Call => reading.outcome === 'call' && reading.cost - best.cost < MARGIN,
      );
      return (
        askWhichColumn(best, rivals, lattice, lexicon.schema, say) ??
        askDateOrder(best, lattice, lexicon.schema, say) ??
        acceptOrConfirm(best, readings, lattice, setting)
      );
    }
    default:
      return { outcome: 'decline', text: say.unclear };
  }
}

function accept(
  { call, intent, followUp, remarks, path }: Call,
  lattice: Lattice,
  say: Messages,
): Extract<Verdict, { outcome: 'call' }> {
  const corrections = lattice.tokens.flatMap(({ text, lower, isCorrected }) =>
    isCorrected ? [say.readAs(text, `“${lower}”`)] : [],
  );
  const standIns = path.tags.flatMap((tag) =>
    tag.readAs && tag.readAs.toLowerCase() !== textOf(tag, lattice).toLowerCase()
      ? [say.readAs(textOf(tag, lattice), tag.readAs)]
      : [],
  );
  const isByYear = nodesOf([intent.groups, intent.filters]).some(
    (node) => node.kind === 'period' || node.kind === 'during',
  );
  const remarked = remarks.flatMap((remark) => {
    if (remark.about === 'onlyWithSome') return [say.onlyWithSome(remark.table, remark.of)];
    return isByYear ? [] : [say.everyYear];
  });
  return { outcome: 'call', call, intent, followUp, notes: unique([...corrections, ...standIns, ...remarked]) };
}

/** A doubtful plan is shown in words first, so that nobody takes it for the answer unread. */
function acceptOrConfirm(best: Call, readings: Reading[], lattice: Lattice, setting: Setting): Verdict {
  const { schema, calendar, language, isConfirmed } = setting;
  const say = MESSAGES[language];
  const query = best.call.args.query as Query | undefined;
  const doubt = isConfirmed || !query ? 'little' : doubtAbout(best, readings, setting);
  const accepted = accept(best, lattice, say);
  if (doubt === 'little' || !query) return accepted;
  const reading = describeQuery(query, { catalog: schema.catalog, calendar, language });
  const choices = [{ shown: say.yes, label: say.yes, question: lattice.question, confirms: true }];
  if (doubt === 'high') return { outcome: 'ask', text: say.confirm(reading), choices };
  return { ...accepted, ifEmpty: { outcome: 'ask', text: say.confirmEmpty(reading), choices } };
}

const LONGEST_WORD = 40;

function explain(obstacle: Obstacle, { question }: Lattice, say: Messages): Verdict {
  if (obstacle.why === 'noTime') return { outcome: 'decline', text: say.noTime };
  if (obstacle.why === 'summedRatio') return { outcome: 'decline', text: say.summedRatio(obstacle.column) };
  if (obstacle.why === 'unconnected') return { outcome: 'decline', text: say.unconnected(...obstacle.tables) };
  if (obstacle.why === 'unmatched')
    return { outcome: 'decline', text: say.unknown([question.slice(obstacle.at.start, obstacle.at.end)]) };
  if (obstacle.why === 'unplaced') {
    const words = obstacle.at && question.slice(obstacle.at.start, obstacle.at.end);
    // A value may start with its column's name, as "Store 17" does.
    const before = /[\p{L}\p{N}]+[ #-]*$/u.exec(question.slice(0, obstacle.at?.start).slice(-LONGEST_WORD))?.[0] ?? '';
    return {
      outcome: 'decline',
      text: words ? say.unplaced(words) : say.unclear,
      unknown: words ? [...new Set([words, before + words])] : undefined,
    };
  }
  if (obstacle.choices.length === 0) return { outcome: 'decline', text: say.unclear };
  const { rememberAs } = obstacle;
  const choices = obstacle.choices.map((rewording): Choice => {
    const shown = reworded(question, rewording);
    return {
      shown,
      label: rewording.text,
      question: rememberAs ? question : shown,
      lesson: rememberAs && { kind: 'choice', ...rememberAs, meaning: rewording.text.replace(/^via /, '') },
    };
  });
  return { outcome: 'ask', text: say[obstacle.why], choices };
}
