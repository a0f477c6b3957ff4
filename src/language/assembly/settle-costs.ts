/** What each assumption adds to a reading's cost, so that a reading which assumes less wins. */
export const COST = { rowsAsCount: 0.5, rowsAsGroups: 0.3, rowsAsMoney: 0.3, assumedMeasure: 0.6, onlyMentioned: 0.2 };
