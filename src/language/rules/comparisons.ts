import { BARE_NUMBER_RULES } from './comparisons/bare-numbers.ts';
import { BENCHMARK_RULES, DERIVED_BENCHMARK_RULES } from './comparisons/benchmarks.ts';
import { BOUND_RULES } from './comparisons/bounds.ts';
import { BOUND_WORDING_RULES } from './comparisons/wording.ts';
import type { Rule } from './rule.ts';

/** Conditions on numbers. Earlier rules win. */
export const COMPARISON_RULES: Rule[] = [
  ...BOUND_WORDING_RULES,
  ...BOUND_RULES,
  ...BENCHMARK_RULES,
  ...BARE_NUMBER_RULES,
  ...DERIVED_BENCHMARK_RULES,
];
