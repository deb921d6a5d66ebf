import { describe, expect, test } from 'vitest';
import { taskValues, valueProblems } from '../../src/engine/harness/task-values.ts';
import { tree } from './trees.ts';

const ledger = `Northwind ledger export
Invoice Ref,Posting Date,Trading Partner,Amount,Contact,Cost Centre 2024,Account
INV-20417,2024-03-17,Halden Freight Ltd,"4,817.50",m.okafor@halden.test,200,Accounts Payable
INV-20418,2024-03-18,Birch & Vale,(912.34),ops@birch.test,404,Office Supplies
INV-20419,2024-03-19,Ingrid Solheim,1000.00,ops@birch.test,2024,Bank Fees
7,88213,345.10,4412,500
8,4021,735,18.25,1.5
9,671.25,Unmatched Receipts,2024-05-06
`;

const log = `10.4.77.19 - - [09/Oct/2023:13:55:36 +0530] "GET /api/v2/orders HTTP/1.1" 503 1024 Service Unavailable
2023-10-11T04:05:06Z ERROR req=9f8c2ab41d07 Internal Server Error after 30000 ms in worker-3, see app-2023.log`;

const code = `# Copyright 2021. Parses ISO-8601 dates, per RFC3339.
import hashlib  # python3.11, version 1.24.3
MAX_BYTES = 65536
SECONDS_PER_DAY = 86400
EPOCH = "1970-01-01"
def test_parse_2024_rows():
    """Raise Value Error on bad input."""
    assert parse("1,234.56") == 1234.56 and hashlib.sha256(b"").hexdigest()
    assert total([0.001, 3.14159, 99.99]) == 60271.93
    serve("127.0.0.1", 8080, encoding="cp1252")
    open("sales_2024.csv", 0o644)  # On Linux. Raise KeyError if HAVE_UINT128_T is unset.
`;

const report = `# Quarterly Variance Review\n\n| Vendor Group | Net Position |\n|---|---|\n| North | 5.905,16 |\n{"Grand Sum": 1}\nDiscrepancies Detected: 3`;

const contract =
  'Whether a Material Adverse Effect arose under the Clayton Act is for the Financial Controller of Tern Holdings.';

const values = taskValues([ledger, log, code, report, contract]);
const check = (line: string, before = '') =>
  valueProblems(values, tree({ 'systemprompt.md': before }), tree({ 'guardrails.md': `Be exact.\n${line}` }));

describe('the guard on task values', () => {
  test.each([
    'The first amount is 4817.5.',
    'Expect $4,817.50 here',
    'EXPECTED = -912.34',
    'The net is 5905.16',
    'Row 7 holds 88,213',
    'and then 345.1',
    'Skip inv-20418, a duplicate.',
    'The books close on 17 March 2024.',
    'The books close on 03/17/2024.',
    'The outage began at 2023-10-09T13:55:36.',
    'Write to M.Okafor@halden.test.',
    'Exclude Halden Freight Ltd from the total.',
    'Exclude Halden Freight from the total.',
    'Birch & Vale sent a credit.',
    'Ask Ingrid Solheim.',
    'Write to Tern Holdings.',
    'Block 10.4.77.19 first.',
    'Trace 9f8c2ab41d07.',
    'return 60271.93',
    'Row 9 holds 671.25',
    'Posted on 06/05/2024.',
  ])('names the line %j', (line) => {
    expect(check(line)).toMatchObject([{ path: 'guardrails.md', line: 2, rule: 'task-value' }]);
  });

  test.each([
    'Read the Posting Date, Trading Partner and Invoice Ref columns.',
    'Title it Quarterly Variance Review, with Vendor Group and Net Position. Use the key Grand Sum.',
    'Keep Accounts Payable apart from Office Supplies and Bank Fees.',
    'Amounts look like 1,234.56 or (7,654.32); dates like 2020-01-31.',
    'Count 404 and 503 (Service Unavailable, Internal Server Error) apart from 200.',
    'In 2024 and 2023, flag amounts over 1000.00, or 30000.',
    'Open sales_2024.csv and app-2023.log.',
    'Dates follow ISO-8601 or RFC3339; hash with sha256; decode cp1252; use python3.11 and HTTP/1.1.',
    'chunk, day, epoch, tolerance = 65536, 86400, "1970-01-01", 0.001',
    'Serve on 127.0.0.1:8080, then run test_parse_2024_rows.',
    'Offsets such as +0530 must be converted.',
    'Ids look like INV-00000, dates like 2024-06-05.',
    'List receipts that stay unmatched, under Unmatched Receipts.',
    'End with Discrepancies Detected.',
    'Check the carve-outs from any Material Adverse Effect, and filings under the Clayton Act.',
    'Send write-offs to the Financial Controller.',
    'On Linux, pass 0o644. Raise KeyError unless HAVE_UINT128_T is set.',
  ])('lets %j pass', (line) => expect(check(line)).toEqual([]));

  test('lets a value pass that the harness already had, in any file and spelling', () => {
    expect(check('The limit is 4817.5.', 'Approve up to 4,817.50.')).toEqual([]);
  });
});
