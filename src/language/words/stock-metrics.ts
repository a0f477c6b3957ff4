/** Figures that every business knows by name. One applies only where no column has that name and a formula fits. */
export const STOCK_METRICS: { names: string[]; formulas: string[] }[] = [
  { names: ['profit', 'gross profit', '利润', '毛利', '毛利润'], formulas: ['revenue - cost'] },
  {
    names: ['margin', 'gross margin', 'profit margin', '利润率', '毛利率'],
    formulas: ['sum(profit) / sum(revenue)', '(sum(revenue) - sum(cost)) / sum(revenue)'],
  },
  { names: ['aov', '客单价'], formulas: ['average revenue'] },
  { names: ['ctr', 'click through rate', '点击率'], formulas: ['sum(clicks) / sum(impressions)'] },
  { names: ['cpc'], formulas: ['sum(spend) / sum(clicks)'] },
];
