import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { Cluster } from '../../src/engine/sandbox/kubernetes/cluster.ts';
import { opensSandboxes, POLICIES } from '../../src/engine/sandbox/kubernetes/policies.ts';
import { parseStudy } from '../../src/engine/study/spec.ts';
import { tempDir } from '../support/temp.ts';

afterEach(() => vi.unstubAllEnvs());

const read = (sandbox: string) =>
  parseStudy(`tasks: starter\nmodels: { solver: a/b }\nsandbox: ${sandbox}`, 'study.yaml').value.sandbox;

test('a study file may give quantities and labels as bare numbers', () => {
  const text =
    '{ type: kubernetes, kubernetes: { resources: { limits: { cpu: 2 } }, nodeSelector: { rack: 7 } } }';
  expect(read(text).kubernetes).toMatchObject({
    resources: { limits: { cpu: '2' } },
    nodeSelector: { rack: '7' },
  });
});

test.each([
  ['{ kubernetes: { namespace: a } }', 'needs type: kubernetes'],
  ['{ type: kubernetes, kubernetes: { namespace: ../a } }', 'lower-case letters'],
  ['{ type: kubernetes, kubernetes: { resources: { limits: { memory: 2GB } } } }', 'such as 500m or 2Gi'],
])('%s is refused', (sandbox, message) => expect(() => read(sandbox)).toThrow(message));

test('a kubeconfig that is missing, or lacks the context, is named', () => {
  const dir = tempDir({ config: '{ "apiVersion": "v1", "kind": "Config" }' });
  vi.stubEnv('KUBECONFIG', join(dir, 'missing'));
  expect(() => new Cluster({})).toThrow('The kubeconfig cannot be read');
  vi.stubEnv('KUBECONFIG', join(dir, 'config'));
  expect(() => new Cluster({ context: 'typo' })).toThrow('no context "typo"');
});

test.each([
  [{}, true],
  [{ matchLabels: { app: 'web' } }, false],
  [{ matchLabels: { 'tackroom.role': 'sandbox' } }, true],
  [{ matchExpressions: [{ key: 'app', operator: 'NotIn', values: ['web'] }] }, true],
  [{ matchExpressions: [{ key: 'tackroom.owner', operator: 'Exists' }] }, true],
  [{ matchExpressions: [{ key: 'tackroom.role', operator: 'DoesNotExist' }] }, false],
])('a policy that grants egress to %j opens sandboxes: %s', (podSelector, opens) => {
  expect(opensSandboxes({ spec: { podSelector, egress: [{}] } })).toBe(opens);
});

test('our own policies do not', () => expect(POLICIES.filter(opensSandboxes)).toEqual([]));
