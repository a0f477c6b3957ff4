// The words that call a row a total.
import type { RawCell } from '../../values/text.ts';

/** Both JavaScript and the engine can run it. */
export const TOTAL =
  /(?:^|[\s(*-])(?:(?:sub|grand|eind)?tot(?:als?|ale|aal|alt|aux|ales)|sum|summ[ae]|s[ou]ma|somme|(?:ins)?gesamt(?:summe|ergebnis|betrag)?|(?:zwischen|end|total)summe|(?:teil)?ergebnis|razem|ogółem|i alt|yhteensä|celkem|összesen|toplam|итого|всего)(?:$|[\s:.,/)*¹²³-])|^(?:all|overall|combined)\b|^[Σ計计]$|[合总總小累共]\p{Zs}*[计計]|[汇彙][总總]|総計|[합소총]계/iu;
export const AVERAGE = /^(?:average|avg\.?|mean|durchschnitt|mittelwert|moyenne|promedio|平均值?):?$/i;
/** Unlike a bare "Total", which is also a company, these are nobody's name. */
export const NO_NAME =
  /^(?:(?:grand|sub)[ -]?totals?|totals|total g[eé]n[eé]ral|(?:gesamt|end)(?:summe|ergebnis)|[合总總]\p{Zs}*[计計]|総計|[합총]계):?$|^\p{L}+:$/iu;
/** For the engine: matches any line of uncleaned text that `totalLabel` would accept as a cell, and little else. */
export const LABEL_PATTERN = `(?im)${TOTAL.source}|${AVERAGE.source}|^\\*{1,3}$`
  .replaceAll('\\s', '\\s\\p{Z}')
  .replaceAll('^', '^[\\s\\p{Z}]*')
  .replaceAll('$', '[\\s\\p{Z}]*$');
const LONGEST_LABEL = 60;

/** The cell that calls this row a total. Only the sums can tell whether it is one. */
export function totalLabel(cells: RawCell[]): string | undefined {
  // SAP marks its sums with stars alone.
  const first = cells[0] ?? cells[1];
  if (first === '*' || first === '**' || first === '***') return first;
  let texts = 0;
  for (const cell of cells) {
    if (typeof cell !== 'string' || (cell <= '9:' && cell >= '0' && !cell.includes(' '))) continue;
    if (cell.length <= LONGEST_LABEL && (TOTAL.test(cell) || AVERAGE.test(cell))) return cell;
    if (++texts === 4) break;
  }
  return undefined;
}

/** What "North Total" and "South Total" have in common. */
export function totalWord(label: string): string {
  return (TOTAL.exec(label)?.[0] ?? label).trim().toLowerCase();
}
