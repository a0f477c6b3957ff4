/** English, German, French, Spanish, Italian, Portuguese, Dutch and the Nordic languages, without accents. */
const NAMES = [
  'january januar janner janvier enero gennaio janeiro januari',
  'february februar fevrier febrero febbraio fevereiro februari',
  'march marz mrz mars marzo marco maart mrt marts',
  'april avril abril aprile',
  'may mai mayo maggio maio mei maj',
  'june juni juin junio giugno junho',
  'july juli juillet julio luglio julho',
  'august aout agosto augustus augusti',
  'september septembre septiembre settembre setembro',
  'october oktober octobre octubre ottobre outubro',
  'november novembre noviembre novembro',
  'december dezember decembre diciembre dicembre dezembro desember',
];

const MONTHS = new Map(
  NAMES.flatMap((names, index) =>
    names
      .split(' ')
      .flatMap((name) => [name, name.slice(0, 3), name.slice(0, 4), name.slice(0, 5)])
      .filter((name) => name !== 'jui')
      .map((name) => [name, index + 1] as const),
  ),
);

export function monthNumber(word: string): number | undefined {
  return MONTHS.get(word.toLowerCase().normalize('NFD').replace(/\p{M}/gu, ''));
}
