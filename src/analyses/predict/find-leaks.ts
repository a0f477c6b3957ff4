import { type Examples, pickFeatures } from '../../numerics/learning/examples.ts';
import { loneSkills } from '../../numerics/learning/lone-skill.ts';
import { drawn, rowsWhere } from '../../numerics/seeded.ts';
import { pickValues } from '../../numerics/trees/boost.ts';
import { featureGroups, type Input } from './encode.ts';

/** `skill` is the share of the target's variation that the column explains alone. */
export type Leak = { name: string; skill: number; isCertain: boolean };

const SAMPLE_ROWS = 3000;
/** From this skill on, a column is the target in another form. Honest measurements of one thing do reach 0.95. */
const RESTATES = { amount: 0.98, class: 0.95 };
/** A column that is named after the target needs less: churn_reason, salary_band. */
const NAMESAKE = 0.5;
/** Enough to warn of, where it gives away a class that no other column comes near. */
const SUSPECT = 0.85;
const FAR_BEHIND = 0.3;
const EARLIER = /prev|prior|last|past|lag|former|initial|start|上|前|去年|历史/i;

/** `rows` hold no copies, which would let any column with many values seem to know the target. */
export function findLeaks(examples: Examples, rows: Int32Array, inputs: Input[], target: string): Leak[] {
  const sample = sampleOf(examples, rows);
  const skills = loneSkills({
    ...examples,
    ...pickFeatures(examples, sample),
    target: pickValues(examples.target, sample),
  });
  const columns = featureGroups(inputs).map((features, at) => ({
    name: (inputs[at] as Input).name,
    skill: Math.max(...features.map((feature) => skills[feature] as number)),
  }));
  const isAmount = 'scale' in examples.objective;
  const restates = ({ name, skill }: (typeof columns)[number]): boolean =>
    skill >= (isAmount ? RESTATES.amount : RESTATES.class) || (skill >= NAMESAKE && isNamesake(name, target));
  const others = columns.filter((column) => !restates(column));
  const standsAlone = !isAmount && others.filter(({ skill }) => skill >= FAR_BEHIND).length === 1;
  return columns.flatMap((column): Leak[] => {
    if (restates(column)) return [{ ...column, isCertain: true }];
    return standsAlone && column.skill >= SUSPECT ? [{ ...column, isCertain: false }] : [];
  });
}

/** Enough rows to hold some hundreds of a rare event. */
function sampleOf({ objective, target }: Examples, rows: Int32Array): Int32Array {
  const events =
    'classes' in objective && objective.classes === 2 ? rowsWhere(rows, (row) => target[row] !== 0).length : 0;
  const rarity = events ? rows.length / Math.min(events, rows.length - events) : 1;
  return drawn(rows, Math.max(SAMPLE_ROWS, Math.ceil(200 * rarity)), 0);
}

function isNamesake(name: string, target: string): boolean {
  const wordsOf = (text: string): string[] =>
    text
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .filter((word) => word && !/^(is|has|was|flag)$/.test(word))
      .map((word) => word.replace(/(?<=\p{L}{3})(ed|s)$/u, ''));
  const [own, wanted] = [wordsOf(name), wordsOf(target.replace(/^是否/, ''))];
  const has = (word: string): boolean => (/\p{sc=Han}/u.test(word) ? name.includes(word) : own.includes(word));
  return wanted.length > 0 && wanted.every(has) && !EARLIER.test(name);
}
