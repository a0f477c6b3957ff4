/** Keeps users' text (a cell, a column name) as text inside an answer's Markdown. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s*\n\s*/g, ' ')
    .replace(/[\\`*[\]<>|~]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|^[#+-](?=[\s#])/gu, '\\$&');
}
