export interface Value {
  /** As written. */
  text: string;
  /** The same for every way of writing the value. */
  key: string;
}

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const MONTH = `(?:${MONTHS.map((month) => month.charAt(0).toUpperCase() + month.slice(1)).join('|')})[a-z]{0,6}`;
// McKay, O'Neil and Ka-Ping are words of a name. ValueError is not.
const WORD = String.raw`(?:Ma?c|[OD]['’])?\p{Lu}\p{Ll}{1,30}(?:-\p{Lu}\p{Ll}{1,30})?`;

// Every repeat is bounded, which keeps the scan linear on any input.
const TOKEN = new RegExp(
  String.raw`(?<![\p{L}\d_])(?:` +
    [
      String.raw`(\d{4}[-/]\d\d[-/]\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?[-/ ]${MONTH}[-/ ]\d{4}|${MONTH} \d\d?,? \d{4})(?!\d)(?:[T :]\d\d:\d\d(?::\d\d(?:[.,]\d{1,9})?)?)?`,
      String.raw`([\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,5})`,
      String.raw`(\d{1,3}(?:\.\d{3}){1,5},\d\d|\d{1,3}(?:,\d{3}){1,5}(?:\.\d{1,20})?|\d{1,30}(?:\.\d{1,20})?)(?![\p{L}\d_]|[-.]\d)`,
      String.raw`(${WORD}(?: (?:& )?${WORD}){1,5})(?![\p{L}\d_])`,
      String.raw`((?=[A-Za-z_.-]{0,24}\d)[A-Za-z\d]{1,64}(?:[-_.][A-Za-z\d]{1,64}){0,8})`,
    ].join('|') +
    ')',
  'gu',
);

/** Numbers and dates that examples and programs use whatever the task. */
const STOCK_NUMBERS =
  /^(?:0\.)?(?:1\.?2\.?3\.?4[\d.]*|(\d)(?:\.?\1)+|3\.14\d*|2\.718\d*|365\.2\d*|86400|65535|2147483647|4294967295)$/;
const STOCK_DATES = /^(?:1970-1-1|1900-1-1|1899-12-30|2000-1-1|9999-12-31)$/;

/** Names of standards and versions, short literals, addresses that every machine has, and file names. */
const NOT_AN_ID =
  /^(?:(?:iso|rfc|pep|utf|sha|aes|cp|ieee|asc|ifrs|windows|latin|http|python|float|u?int|base|datetime|utc|gmt|x86|v)[-_.]?\d|0[box][\da-f]{1,4}$|127\.0\.0\.1$|0\.0\.0\.0$|\d+\.\d+\.\d+$|\d{4}-\d\d(?:\d\d)?$|\d{1,3}-\d{1,3}$|\d+(?:\.\d+)?[a-z]{1,3}$)|\.[a-z][a-z\d]{0,4}$/i;

/** Capitalised only because they start a sentence. */
const OPENER = /^(?:the|a|an|on|in|at|to|for|from|by|with|if|when|use|see|dear) /;

const LEGAL_FORM = /^(?:ltd|limited|inc|corp|co|llc|plc|gmbh)$/;

/** Words that make up headings, labels and terms of trade. A phrase of these alone names nobody. */
const COMMON = new Set(
  `a an the and or of for to in on by with from at as if when then use do not no all each every per is it this that
  account accounts accrued address amount assets authorized availability bad balance bank card cash category charge
  charges check closing code content cost costs count credit currency current customer daily data date debit denied
  description detail details due end entity entry equity error errors expense expenses fee fees file final first
  fixed forbidden found gateway general goods grand gross id income interest internal invalid invoice item items key
  last ledger level liabilities line list log loss many message method monthly name net new note notes number office
  opening operating order other out output paid payable payment payments period permission price profit quantity rate
  receivable reconciliation refund report request requests result results retained earnings revenue row rows sales
  server service services sheet sold standard start statement status step summary supplies supplier table tax time
  timeout too top total totals transaction transactions transfer travel trial type unavailable unit unknown unprocessable
  user value vendor year zone eastern central pacific mountain daylight universal coordinated united states
  rights reserved
  january february march april may june july august september october november december
  monday tuesday wednesday thursday friday saturday sunday`.split(/\s+/),
);

/** A phrase that ends in one of these names a law, a role or a concept, which practitioners know beyond one task. */
const TERM_ENDINGS = new Set(
  `act code law laws statute rule rules regulation regulations directive convention treaty doctrine principle principles
  standard standards test method model theorem ratio index formula clause agreement policy plan procedure guidelines
  accountant administrator agent analyst assistant auditor beneficiary clerk controller counsel director engineer
  executor manager officer president secretary specialist supervisor treasurer trustee committee court commission
  effect change event breach default damages diligence disclosure duty information interest knowledge liability
  majeure notice obligation obligations party parties property relief warranty warranties capital flow margin
  allowance amortization consideration depreciation provision recognition termination valuation`.split(/\s+/),
);

/**
 * The values in a text that would identify one task. In `data`, what serves as a label is no name. In a
 * `harness`, a name also counts when other capitalised words adjoin it.
 */
export function* distinctiveValues(text: string, role: 'data' | 'harness'): Generator<Value> {
  const labels = role === 'data' ? labelsOf(text) : new Set<string>();
  for (const match of text.matchAll(TOKEN)) {
    const [written, date, email, number, name] = match;
    let keys: (string | undefined)[];
    if (date) keys = dateKeys(date);
    else if (email) keys = [emailKey(email)];
    else if (number) keys = readings(number, text[match.index - 1]).map(numberKey);
    else if (!name) keys = [idKey(written)];
    else if (role === 'harness') keys = phrasesIn(name).map(nameKey);
    else keys = /[:*]/.test(text.charAt(match.index + name.length)) ? [] : [nameKey(name)];

    for (const key of keys) if (key && !labels.has(key)) yield { text: written, key };
  }
}

/** The keys in what names columns and sections: header rows, headings and JSON keys. */
function labelsOf(text: string): Set<string> {
  const head = text.slice(0, 64_000);
  const headers = head.match(/^#{1,6} .*|^\|.*(?=\r?\n\|[ :]*-)|"[^"\n]{1,60}"(?= ?:)/gm) ?? [];
  // The first row of several cells, none of them a number, heads a table even below a title.
  const firstRow = head.split('\n', 20).find((line) => /[^,;\t|][,;\t|][^,;\t| ]/.test(line));
  const tableHeader = firstRow && !/(^|[,;\t|])["( $-]*\d/.test(firstRow) ? [firstRow] : [];
  const found = distinctiveValues([...tableHeader, ...headers].join('\n'), 'harness');
  // A figure or an id in a heading is still the task's own.
  return new Set(Array.from(found, ({ key }) => key).filter((key) => key.includes(' ') || key.includes('_')));
}

function dateKeys(date: string): string[] {
  const [a = 0, b = 0, c = 0] = (date.match(/\d+/g) ?? []).map(Number);
  const month = MONTHS.indexOf(/[A-Z]../.exec(date)?.[0].toLowerCase() ?? '') + 1;
  // 03/04/2024 can be read both ways.
  const keys = month
    ? [`${b}-${month}-${a}`]
    : a > 999
      ? [`${a}-${b}-${c}`]
      : [`${c}-${a}-${b}`, `${c}-${b}-${a}`];
  return keys.filter((key) => !STOCK_DATES.test(key));
}

/** At the start of an unquoted cell, 7,345.10 may be one number or two. */
function readings(number: string, previous = '\n'): string[] {
  return /[,\n]/.test(previous) && number.includes(',') ? [number, ...number.split(',')] : [number];
}

/** Undefined for a number that is small, round or a power of two. */
function numberKey(written: string): string | undefined {
  if (written.length < 5) return undefined;
  const plain = /,\d\d$/.test(written)
    ? written.replaceAll('.', '').replace(',', '.')
    : written.replaceAll(',', '');
  const key = plain.includes('.') ? plain.replace(/\.?0*$/, '') : plain;
  const significant = key.replace('.', '').replace(/^0+|0+$/g, '').length;
  if (significant < 4 || STOCK_NUMBERS.test(key) || Number.isInteger(Math.log2(Number(key))))
    return undefined;
  return key;
}

function idKey(id: string): string | undefined {
  const distinctive = id.length >= 5 && /\d{3}|\d\D+\d+\D+\d/.test(id) && !NOT_AN_ID.test(id);
  // test_parse_2024 is a name in a program, not a record's id.
  return distinctive && !/^[a-z]+_[a-z]+\d*_/i.test(id) ? id.toLowerCase() : undefined;
}

function emailKey(email: string): string | undefined {
  return /^(?:user|name|test|you|someone)@example\./i.test(email) ? undefined : email.toLowerCase();
}

function nameKey(name: string): string | undefined {
  const words = name.toLowerCase().replace(OPENER, '').split(' ');
  if (TERM_ENDINGS.has(words.at(-1) ?? '')) return undefined;
  if (words.length > 2 && LEGAL_FORM.test(words.at(-1) ?? '')) words.pop();
  return words.length < 2 || words.every((word) => COMMON.has(word) || word === '&')
    ? undefined
    : words.join(' ');
}

/** Every run of two or more words. */
function phrasesIn(name: string): string[] {
  const words = name.split(' ');
  return words.flatMap((_, from) =>
    words.slice(from + 1).map((_, more) => words.slice(from, from + more + 2).join(' ')),
  );
}
