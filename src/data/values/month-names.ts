/** English, German, French, Spanish, Italian, Portuguese, Dutch, Polish, Russian and the Nordic languages, without accents. */
const NAMES = [
  'january januar janner janvier enero gennaio janeiro januari stycznia января',
  'february februar fevrier febrero febbraio fevereiro februari lutego февраля',
  'march marz mrz mars marzo marco maart mrt marts marca марта',
  'april avril abril aprile kwietnia апреля',
  'may mai mayo maggio maio mei maj maja мая маи',
  'june juni juin junio giugno junho czerwca июня',
  'july juli juillet julio luglio julho lipca июля',
  'august aout agosto augustus augusti sierpnia августа',
  'september septembre septiembre settembre setembro wrzesnia сентября',
  'october oktober octobre octubre ottobre outubro pazdziernika октября',
  'november novembre noviembre novembro listopada ноября',
  'december dezember decembre diciembre dicembre dezembro desember grudnia декабря',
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
