import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Gate } from '../../src/engine/sandbox/egress/gate.ts';
import { normalHost, parseTarget } from '../../src/engine/sandbox/egress/hosts.pure.ts';
import {
  describePolicy,
  type EgressSettings,
  gapsOf,
  policyOf,
} from '../../src/engine/sandbox/egress/policy.pure.ts';
import { parseStudy } from '../../src/engine/study/spec.ts';
import { pretendNetwork, PUBLIC } from './support.ts';

const API_PORT = 4000;

async function decide(settings: EgressSettings, authority: string, names?: Record<string, string[]>) {
  const network = pretendNetwork(names);
  const gate = new Gate(policyOf(settings), network, (port) => port === API_PORT);
  const opened = await gate.open(parseTarget(authority, 443)!, new AbortController().signal);
  return {
    verdict: typeof opened === 'string' ? opened : 'allowed',
    lookups: network.resolve.mock.calls.length,
    connectedTo: network.connect.mock.calls[0]?.[0],
  };
}

describe('a host', () => {
  test.each([
    ['Example.COM.', 'example.com'],
    ['example.com...', 'example.com'],
    ['bücher.example', 'xn--bcher-kva.example'],
    ['ｅxample。com', 'example.com'],
    ['%65xample.com', 'example.com'],
    ['127.1', '127.0.0.1'],
    ['0x7F.1..', '127.0.0.1'],
    ['0177.0.0.01', '127.0.0.1'],
    ['2130706433', '127.0.0.1'],
    ['[::FFFF:127.0.0.1]', '127.0.0.1'],
    ['[0:0:0:0:0:0:0:1]', '::1'],
  ])('written %s is %s', (written, host) => expect(normalHost(written)).toBe(host));

  test.each([
    '',
    '.',
    'a..b',
    'a@b',
    'a/b',
    'a\\b',
    'a#b',
    'a b',
    'a\0b',
    'a:1',
    '[::1]:1',
    'fe80::1%eth0',
    '1.2.3.4.5',
  ])('cannot be %j', (written) => expect(normalHost(written)).toBeNull());

  test('keeps its spelling once it has one', () => {
    const scraps = fc
      .array(fc.constantFrom(...'a0f17x.:[]%É。'), { maxLength: 12 })
      .map((each) => each.join(''));
    fc.assert(
      fc.property(fc.oneof(scraps, fc.domain(), fc.ipV4Extended(), fc.ipV6()), (written) => {
        const host = normalHost(written);
        if (host !== null) expect(normalHost(host)).toBe(host);
      }),
      { numRuns: 2000 },
    );
  });
});

describe('the gate', () => {
  const allow = { allow: ['PyPI.org.', '*.debian.org:443', '10.0.0.5:8080', 'localhost:9000', '127.0.0.1'] };
  const deny: EgressSettings = { deny: ['example.com', '*:25', '192.0.2.1'], preset: 'benchmarks' };

  test.each([
    [{}, 'pypi.org', 'blocked'],
    [{ allow: [] }, 'pypi.org', 'blocked'],
    [allow, 'pypi.org:8443', 'allowed'],
    [allow, 'files.pypi.org', 'unlisted'],
    [allow, 'notpypi.org', 'unlisted'],
    [allow, 'pypi.org.example.com', 'unlisted'],
    [allow, 'a.b.debian.org', 'allowed'],
    [allow, 'debian.org', 'unlisted'],
    [allow, 'deb.debian.org:80', 'unlisted'],
    [allow, PUBLIC, 'unlisted'],
    [allow, '10.0.0.5:8080', 'allowed'],
    [allow, '10.0.0.5:8081', 'unlisted'],
    [allow, 'localhost:9000', 'allowed'],
    [allow, '0x7f.1:5000', 'allowed'],
    [allow, `127.0.0.1:${API_PORT}`, 'api'],
    [{ allow: [`localhost:${API_PORT}`] }, `localhost:${API_PORT}`, 'api'],
    [{ allow: ['0.0.0.0'] }, `0:${API_PORT}`, 'api'],
    [{ allow: ['*'] }, '127.0.0.1', 'private'],
    [{ allow: ['*.localhost'] }, 'a.localhost', 'private'],
    [deny, `pypi.org:${API_PORT}`, 'allowed'],
    [deny, 'WWW.Example.com.', 'denied'],
    [deny, 'notexample.com', 'allowed'],
    [deny, 'raw.githubusercontent.com', 'denied'],
    [deny, 'pypi.org:25', 'denied'],
    [deny, '3221225985', 'denied'],
    [deny, '[2001:db8::1]', 'allowed'],
  ])('under %j, finds %s %s', async (settings, authority, verdict) => {
    const decision = await decide(settings, authority);
    expect(decision.verdict).toBe(verdict);
    if (verdict !== 'allowed') expect(decision).toMatchObject({ lookups: 0, connectedTo: undefined });
  });

  test.each([
    ...[
      '0.0.0.0',
      '10.1.2.3',
      '100.64.0.1',
      '127.9.9.9',
      '169.254.1.1',
      '172.31.0.1',
      '192.168.1.1',
      '224.0.0.1',
    ],
    ...['::', '::1', 'fe80::1', 'fd00::1', 'ff02::1', '::ffff:10.0.0.1', '64:ff9b::a00:1', '2002:a00:1::'],
    '198.51.100.9',
  ])('refuses %s, asked for directly or behind an allowed name', async (address) => {
    const authority = address.includes(':') ? `[${address}]` : address;
    const names = { 'pypi.org': [address] };
    expect((await decide({ deny: [] }, authority)).verdict).toBe('private');
    expect((await decide({ deny: [] }, 'pypi.org', names)).verdict).toBe('private');
    expect((await decide({ allow: ['pypi.org'] }, 'pypi.org', names)).verdict).toBe('private');
    expect((await decide({ allow: ['pypi.org', address] }, 'pypi.org', names)).verdict).toBe('allowed');
  });

  test('looks a name up once, and connects only to those of its addresses that passed', async () => {
    const names = { 'pypi.org': ['10.0.0.1', '192.0.2.1', PUBLIC] };
    expect(await decide(deny, 'pypi.org', names)).toEqual({
      verdict: 'allowed',
      lookups: 1,
      connectedTo: [PUBLIC],
    });
  });
});

describe('a study file', () => {
  const read = (sandbox: string) =>
    parseStudy(`tasks: starter\nmodels: { solver: a/b }\nsandbox: ${sandbox}`, 'study.yaml').value.sandbox;

  test.each([
    ['{}', 'blocked'],
    ['{ egress: { allow: [] } }', 'blocked'],
    ['{ egress: { deny: } }', 'blocked'],
    [
      '{ egress: { Allow: [A.org, a.org., "*.b.org:443", "[::1]:80"] } }',
      'allows a.org, *.b.org:443, [::1]:80',
    ],
    ['{ egress: { deny: [] } }', 'open'],
    ['{ egress: { deny: [a.org], preset: Benchmarks } }', 'open except benchmark hosts, a.org'],
  ])('with %s means: %s', (sandbox, meaning) => {
    expect(describePolicy(policyOf(read(sandbox).egress))).toBe(meaning);
  });

  test.each([
    ['{ egress: { allow: ["https://a.org/"] } }', /allow\[0\] cannot be .* no scheme or path/],
    ['{ egress: { deny: [10.0.0.0/8] } }', /Ranges are not supported/],
    ['{ egress: { deny: [a.org b.org] } }', /an item of its own/],
    ['{ egress: { allow: ["a.org:0"] } }', /from 1 to 65535/],
    ['{ egress: { deny: ["a.*.org"] } }', /Write a host as/],
    ['{ egress: { allow: [], deny: [] } }', /not both/],
    ['{ egress: { preset: benchmarks } }', /Add deny: \[\]/],
    ['{ egress: { deny: [], preset: benchmark } }', /benchmarks/],
    ['{ type: embedded, egress: { deny: [] } }', /study.yaml:3: sandbox.egress needs a container/],
  ])('with %s is refused', (sandbox, message) => expect(() => read(sandbox)).toThrow(message));
});

test('what a policy cannot cover names the benchmark hosts that it leaves within reach', () => {
  const reachable = (settings: EgressSettings) =>
    gapsOf(policyOf(settings)).find((gap) => gap.includes('can be reached'));
  expect(reachable({ allow: ['raw.githubusercontent.com:443'] })).toContain('githubusercontent.com');
  expect(reachable({ deny: ['github.com'] })).toMatch(/reached: githubusercontent/);
  for (const settings of [{}, { allow: ['pypi.org'] }, { deny: [], preset: 'benchmarks' as const }])
    expect(reachable(settings)).toBeUndefined();
});
