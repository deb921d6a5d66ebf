/** What the demo's model knows about one domain of the starter suite. */
export interface Trade {
  /** The main input, by which a task of this trade is recognised. */
  input: string;
  /** In resources/demo/solutions. */
  solution: string;
  /** Python that sets `answer`, by a phrase of the prompt. The first match counts. */
  analyses: [phrase: string, python: string][];
  /** What a first glance at the input suggests. */
  glance: string;
  skill: string;
  /** A solver follows a rule only once it has read the rule's phrase in a skill. */
  rules: { name: string; phrase: string; resolve: string }[];
  /** A pattern for the input lines that call for the skill. */
  symptom: string;
  misreading: string;
  cue: string;
}

const LEDGERS: Trade = {
  input: 'ledger.csv',
  solution: 'ledger.py',
  analyses: [
    [
      'left of its budget',
      'budgets = {row["account"]: number(row["budget"]) for row in read("budget.csv")}\n' +
        'answer = {name: budgets[name] - net(group) for name, group in by(lambda row: row["account"])}',
    ],
    [
      'tax due',
      'rates = {row["vendor"]: number(row["rate"]) / 100 for row in read("rates.csv")}\n' +
        'answer = {name: net(group) * rates[name] for name, group in by(lambda row: row["vendor"])}',
    ],
    [
      'second quarter',
      'rows = [{**row, "amount": -row["amount"]} if row["date"][5:7] <= "03" else row for row in rows]\n' +
        'answer = {name: net(group) for name, group in by(lambda row: row["account"])}',
    ],
    [
      'either direction',
      'rows = [row if abs(row["amount"]) >= 500 else {**row, "amount": 0} for row in rows]\n' +
        'answer = {name: net(group) for name, group in by(lambda row: row["vendor"])}',
    ],
    [
      'number of credits',
      'amounts = [row["amount"] for row in rows]\n' +
        'credits = [amount for amount in amounts if amount < 0]\n' +
        'answer = dict(entries=len(rows), credits=len(credits), largest=max(amounts), net=sum(amounts))',
    ],
    ['mean net', 'answer = {name: net(group) / len(group) for name, group in by(lambda row: row["vendor"])}'],
    ['each month', 'answer = {month: net(group) for month, group in by(lambda row: row["date"][:7])}'],
    ['each account', 'answer = {name: net(group) for name, group in by(lambda row: row["account"])}'],
  ],
  glance: 'A small CSV. Some amounts have thousands separators, so they need cleaning before they add up.',
  skill: 'ledger-conventions',
  rules: [
    {
      name: 'credits',
      phrase: 'parentheses',
      resolve: 'Amounts in parentheses are credits, so they are negative.',
    },
  ],
  symptom: '[(]',
  misreading: 'keeps only the digits of each amount, so credits in parentheses are added as charges',
  cue: 'Figures are asked for from a raw ledger export',
};

const LOGS: Trade = {
  input: 'app.log',
  solution: 'log.py',
  analyses: [
    ['number of ERROR', 'answer = {name: len(group) for name, group in by("service", errors)}'],
    ['each UTC hour', 'answer = {hour: len(group) for hour, group in by("hour", entries)}'],
    [
      'the mean',
      'answer = {name: round(sum(e["took"] for e in group) / len(group), 2) for name, group in by("service", entries)}',
    ],
    [
      'first ERROR',
      'answer = {name: min(e["time"] for e in group).strftime("%H:%M:%S") for name, group in by("service", errors)}',
    ],
    [
      'before 11:00',
      'answer = {level: sum(e["time"].hour < 11 for e in group) for level, group in by("level", entries)}',
    ],
    [
      'seconds between',
      'times = {name: [e["time"] for e in group] for name, group in by("service", entries)}\n' +
        'answer = {name: (max(each) - min(each)).seconds for name, each in times.items()}',
    ],
    [
      'slowest entry',
      'slowest = {name: max(group, key=lambda e: e["took"]) for name, group in by("service", entries)}\n' +
        'answer = {name: entry["time"].strftime("%H:%M:%S") for name, entry in slowest.items()}',
    ],
    [
      'longest entry',
      'answer = {name: max(e["lines"] for e in group) for name, group in by("service", entries)}',
    ],
  ],
  glance: 'Entries have a timestamp, a level and a service. One regular expression should read them.',
  skill: 'log-conventions',
  rules: [
    { name: 'zones', phrase: 'Convert to UTC', resolve: 'Timestamps are converted to UTC.' },
    { name: 'continuations', phrase: 'indented line', resolve: 'Indented lines belong to the entry above.' },
  ],
  symptom: 'caused by|[+-][0-9]{2}:00',
  misreading: 'drops the offset from each timestamp, and takes quoted lines for entries',
  cue: 'Entries are counted or timed in a log merged from several hosts',
};

export function tradeOf(prompt: string): Trade | undefined {
  return [LEDGERS, LOGS].find(
    ({ input }) => prompt.includes(`inputs/${input}`) && prompt.includes('It has not been cleaned.'),
  );
}

export const PROFILER = 'scripts/profile_inputs.py';

export function skillPath({ skill }: Trade): string {
  return `skills/${skill}/SKILL.md`;
}
