import type { Language } from '../protocol/language.ts';
import { escapeMarkdown } from '../protocol/markdown.ts';
import { listOf } from '../query/words.ts';

const quoted = (text: string): string => `“${escapeMarkdown(text)}”`;
const plainly = (text: string): string => `“${text}”`;

/** What the planner says when it does not answer. Notes are plain text; the rest is Markdown. */
const ENGLISH = {
  unknown: (words: string[]): string =>
    `I can't answer that from this data: nothing in it matches ${listOf(words.map(quoted), 'en', 'or')}.`,
  valuesAre: (column: string, values: string[], more: boolean): string =>
    `${escapeMarkdown(column)} has ${values.map(escapeMarkdown).join(', ')}${more ? ' and more' : ''}.`,
  columnsAre: (columns: string[], more: boolean): string =>
    `You can ask about ${columns.map(escapeMarkdown).join(', ')}${more ? ' and more' : ''}.`,
  teachHint: (word: string): string =>
    `If that is your word for one of these, tell me: “${escapeMarkdown(word)} means …”.`,
  didYouMean: (word: string): string => `Nothing in this data matches ${quoted(word)}. Did you mean one of these?`,
  unplaced: (words: string): string =>
    `I know these words, but not how ${quoted(words)} fits into the question. Try saying it another way, or in steps.`,
  unclear: 'I know these words, but not what they ask for together. Try saying it another way, or in steps.',
  noTime: 'That needs a column of dates fine enough for it, and I found none in this data.',
  unconnected: (a: string, b: string): string =>
    `That needs both ${escapeMarkdown(a)} and ${escapeMarkdown(b)}, and I know of no key that joins them. Name one under \`joins\` in askwell.yaml.`,
  whichColumn: (words: string, options: string[]): string =>
    `Which do you mean by ${quoted(words)}: ${listOf(options.map(escapeMarkdown), 'en', 'or')}?`,
  confirm: (reading: string): string =>
    `I am not sure that I have understood. Is this what you mean?\n\n${escapeMarkdown(reading)}`,
  confirmEmpty: (reading: string): string =>
    `I found nothing, but I may have misread the question. Is this what you mean?\n\n${escapeMarkdown(reading)}`,
  yes: 'Yes',
  whichArgument: 'Which column should I use? Pick one of these, or name another.',
  whichPart: 'These files or sheets have the same columns, but by their names they do not add up. Which do you mean?',
  whichTables: 'Which two tables should I compare? The first is the baseline.',
  summedRatio: (column: string): string =>
    `${escapeMarkdown(column)} holds ratios, which do not add up. Ask for its average, or for one total divided by another.`,
  whichMeasure: 'What should I rank by?',
  whichJoin: 'These tables connect in more than one way. Which do you mean?',
  whichAverage: 'Do you mean the average of the totals for each period, or a separate average within each period?',
  whichNoun: 'That could mean more than one column. Which do you mean?',
  whichPeriod: 'Adding that up over all periods would count the same things many times. Which period do you mean?',
  dateOrder: (column: string, example: string): string =>
    `In ${escapeMarkdown(column)}, does ${escapeMarkdown(example)} start with the day or the month? The file does not say.`,
  dayFirst: 'Day first',
  monthFirst: 'Month first',
  tooLong: (limit: number): string =>
    `That is too long for one question (the limit is ${limit} characters). Ask for one thing at a time.`,
  greeting: 'Hello! Ask me anything about your data, in plain words.',
  thanks: "You're welcome. What else would you like to know?",
  help: 'Ask in plain words. I can total, filter, group, rank and compare; work out shares, trends and growth; draw charts; and describe columns. Follow up with things like “only 2024” or “as a line chart”, or teach me a term: “margin means profit over revenue”.',
  nothingAsked: 'What would you like to know?',
  readAs: (said: string, meant: string): string => `Read ${plainly(said)} as ${meant}.`,
  everyYear: 'No year was given, so every year is included.',
  onlyWithSome: (table: string, of: string): string => `Rows of ${table} that have no ${of} at all are not ranked.`,
  learned: (phrase: string, meaning: string): string =>
    `From now on ${quoted(phrase)} means ${escapeMarkdown(meaning)} for this data. Say “forget ${escapeMarkdown(phrase)}” to undo that.`,
  remembered: (phrase: string, meaning: string): string =>
    `I will take ${plainly(phrase)} as ${meaning} from now on. Say “forget ${phrase}” to undo that.`,
  notLearned: (meaning: string): string =>
    `I can't work out ${quoted(meaning)} from this data, so I have not kept that definition.`,
  broken: (phrase: string, meaning: string): string =>
    `${quoted(phrase)} is defined as ${quoted(meaning)}, which I can't work out from this data. Correct it in askwell.yaml, or tell me: “${escapeMarkdown(phrase)} means …”.`,
  forgotten: (phrase: string): string => `I have forgotten ${quoted(phrase)}.`,
  inConfig: (phrase: string): string => `${quoted(phrase)} is defined in the config file, so remove it there.`,
  lessons: (lessons: [string, string][]): string =>
    lessons.length
      ? `You have taught me:\n\n${lessons.map(([phrase, meaning]) => `- ${quoted(phrase)} means ${escapeMarkdown(meaning)}`).join('\n')}`
      : 'You have not taught me anything about this data yet.',
};

const CHINESE: typeof ENGLISH = {
  unknown: (words) => `这份数据回答不了这个问题：找不到与${words.map(quoted).join('、')}对应的内容。`,
  valuesAre: (column, values, more) =>
    `${escapeMarkdown(column)}包括：${values.map(escapeMarkdown).join('、')}${more ? '等' : ''}。`,
  columnsAre: (columns, more) => `可以问的有：${columns.map(escapeMarkdown).join('、')}${more ? '等' : ''}。`,
  teachHint: (word) => `如果这是其中某一项的别名，可以告诉我：“${escapeMarkdown(word)}是指…”。`,
  didYouMean: (word) => `数据里没有${quoted(word)}。你想问的是下面哪一个？`,
  unplaced: (words) => `我认识这些词，但不确定${quoted(words)}在问题里的作用。请换个说法，或分几步来问。`,
  unclear: '我认识这些词，但不确定合在一起要问什么。请换个说法，或分几步来问。',
  noTime: '这个问题需要足够精细的日期列，但数据里没有。',
  unconnected: (a, b) =>
    `这个问题同时用到${escapeMarkdown(a)}和${escapeMarkdown(b)}，但我找不到关联它们的键。可以在 askwell.yaml 的 \`joins\` 里指定。`,
  whichColumn: (words, options) => `${quoted(words)}指的是哪一个：${options.map(escapeMarkdown).join('，还是')}？`,
  confirm: (reading) => `我不确定理解得对不对。你是想问这个吗？\n\n${escapeMarkdown(reading)}`,
  confirmEmpty: (reading) => `没有找到任何结果，但我可能理解错了。你是想问这个吗？\n\n${escapeMarkdown(reading)}`,
  yes: '是的',
  whichArgument: '要用哪一列？请从下面选择，或另外指定。',
  whichPart: '这些文件或工作表的列相同，但从名称看不应相加。你指的是哪一个？',
  whichTables: '要比较哪两张表？前一张是基准。',
  summedRatio: (column) => `${escapeMarkdown(column)} 是比率，不能相加。可以问它的平均值，或两个总和之比。`,
  whichMeasure: '要按什么排名？',
  whichJoin: '这些表有不止一种关联方式，你指的是哪一种？',
  whichAverage: '你指的是各期合计的平均值，还是每一期各自的平均值？',
  whichNoun: '这可能指不止一列，你想问的是哪一个？',
  whichPeriod: '把所有时期加在一起会重复计算。你想看哪个时期？',
  dateOrder: (column, example) =>
    `${escapeMarkdown(column)}里的 ${escapeMarkdown(example)} 是日在前还是月在前？从文件里看不出来。`,
  dayFirst: '日在前',
  monthFirst: '月在前',
  tooLong: (limit) => `问题太长了（最多 ${limit} 个字符）。请一次只问一件事。`,
  greeting: '你好！可以直接用日常的话问我关于数据的问题。',
  thanks: '不客气。还想了解什么？',
  help: '直接提问就行。我可以求和、筛选、分组、排名、对比，计算占比、趋势和增长，画图，以及描述各列。可以接着问“只看2024年”“换成折线图”，也可以教我新词：“毛利是指销售额减成本”。',
  nothingAsked: '你想了解什么？',
  readAs: (said, meant) => `${plainly(said)}按 ${meant} 理解。`,
  everyYear: '没有指定年份，因此包含所有年份。',
  onlyWithSome: (table, of) => `${table} 中完全没有 ${of} 的行不参与排名。`,
  learned: (phrase, meaning) =>
    `记住了：对这份数据，${quoted(phrase)}是指${escapeMarkdown(meaning)}。说“忘记${escapeMarkdown(phrase)}”可以撤销。`,
  remembered: (phrase, meaning) => `以后${plainly(phrase)}都按 ${meaning} 理解。说“忘记${phrase}”可以撤销。`,
  notLearned: (meaning) => `我无法用这份数据算出${quoted(meaning)}，所以没有保存这个定义。`,
  broken: (phrase, meaning) =>
    `${quoted(phrase)}被定义为${quoted(meaning)}，但这份数据算不出来。请在 askwell.yaml 中改正，或告诉我：“${escapeMarkdown(phrase)}是指…”。`,
  forgotten: (phrase) => `已忘记${quoted(phrase)}。`,
  inConfig: (phrase) => `${quoted(phrase)}是在配置文件里定义的，请在那里删除。`,
  lessons: (lessons) =>
    lessons.length
      ? `你教过我：\n\n${lessons.map(([phrase, meaning]) => `- ${quoted(phrase)}是指${escapeMarkdown(meaning)}`).join('\n')}`
      : '关于这份数据，你还没有教过我什么。',
};

export type Messages = typeof ENGLISH;
export const MESSAGES: Record<Language, Messages> = { en: ENGLISH, zh: CHINESE };
