/** Numbers the repeats. The engine ignores case in names, so this does too. */
export function distinctNames(names: string[]): string[] {
  const written = new Set(names.map((name) => name.toLowerCase()));
  const taken = new Set<string>();
  return names.map((name) => {
    let distinct = name;
    for (let copy = 2; taken.has(distinct.toLowerCase()); copy++) {
      if (!written.has(`${name}_${copy}`.toLowerCase())) distinct = `${name}_${copy}`;
    }
    taken.add(distinct.toLowerCase());
    return distinct;
  });
}
