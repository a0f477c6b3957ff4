/** Figures and states that every business knows by name. One applies only where no column has that name and a formula fits. */
export const STOCK_METRICS: { names: string[]; formulas: string[] }[] = [
  { names: ['profit', 'gross profit', '利润', '毛利', '毛利润'], formulas: ['revenue - cost'] },
  {
    names: ['margin', 'gross margin', 'profit margin', '利润率', '毛利率'],
    formulas: ['sum(profit) / sum(revenue)', '(sum(revenue) - sum(cost)) / sum(revenue)'],
  },
  {
    names: ['lost money', 'lose money', 'made a loss', 'loss making', 'unprofitable', '亏损', '亏本'],
    formulas: ['profit < 0'],
  },
  {
    names: ['out of stock', 'sold out', '缺货'],
    formulas: ['quantity on hand = 0', 'stock quantity = 0', 'units in stock = 0'],
  },
  { names: ['died', 'perished'], formulas: ['not survived'] },
  { names: ['one time', 'one off'], formulas: ['not recurring'] },
  { names: ['aov', '客单价'], formulas: ['average revenue'] },
  { names: ['ctr', 'click through rate', '点击率'], formulas: ['sum(clicks) / sum(impressions)'] },
  { names: ['cpc'], formulas: ['sum(spend) / sum(clicks)'] },
];
