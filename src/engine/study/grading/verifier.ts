import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { mean } from '../../collections.pure.ts';
import { type Files, textOf } from '../../files.ts';
import { REMOVED } from '../../method/results/state.ts';
import { resourcePath } from '../../paths.ts';
import type { Gate } from '../../sandbox/egress/gate.ts';
import { EgressProxy } from '../../sandbox/egress/proxy.ts';
import { type Sandbox, SandboxFileError, SandboxLostError } from '../../sandbox/sandbox.ts';
import type { AnswerKey } from '../../tasks/answer-key.ts';
import { listed } from '../../text.pure.ts';
import type { Grade } from './grades.ts';

const RESULTS = '/logs/verifier';
const DRIVER = '/tests/.tackroom';
/** How the driver of WorkBuddy's verifier says that the package is not there. */
const NO_PACKAGE = 86;
const UNSCORED =
  "WorkBuddy's verifier needs Python 3.12 with workbuddy_bench and harbor, which this task's image lacks. Add them to its Dockerfile, and run the study again.";

export interface Verification {
  answerKey: Extract<AnswerKey, { kind: 'verifier' }>;
  /** As the result kind `state` stored it. Its layer is in the sandbox already. */
  state: Files;
  gate: Gate;
  signal: AbortSignal;
}

/** Runs a task's own verifier, in a new container that holds what the rollout left. */
export async function runVerifier(sandbox: Sandbox, verification: Verification): Promise<Grade> {
  const unreached = new Set<string>();
  const proxy = new EgressProxy(verification.gate, ({ host }) => ({ verdict }) => {
    if (verdict !== 'allowed') unreached.add(host);
  });
  try {
    await proxy.attach(sandbox);
    const grade = await verify(sandbox, verification);
    // Many verifiers install their test runner first, and give 0 if they cannot.
    if (unreached.size === 0 || ('passed' in grade && grade.passed === grade.total)) return grade;
    return {
      error: `The verifier could not reach ${listed([...unreached])}, so a failure may not be the agent's. Allow the host with \`tackroom grade ID --allow HOST\`.`,
      doubted: 'passed' in grade ? grade : undefined,
    };
  } catch (error) {
    if (error instanceof SandboxLostError || error instanceof SandboxFileError)
      return { error: error.message };
    throw error;
  } finally {
    await proxy.close();
  }
}

// No error quotes the verifier, which could quote its tests.
async function verify(sandbox: Sandbox, { answerKey, state, signal }: Verification): Promise<Grade> {
  const { runner, env, seconds } = answerKey.verifier;
  const stdin = textOf(state.get(REMOVED)?.bytes ?? new Uint8Array());
  const clear = `rm -rf ${RESULTS}/*${stdin && ' && xargs -0 rm -rf --'}`;
  if ((await sandbox.exec(clear, { stdin, timeoutMs: 600_000, signal })).exitCode !== 0) {
    signal.throwIfAborted();
    return { error: "The verifier's user may not remove the files that the agent removed." };
  }

  const composite = runner === 'composite';
  const place = composite ? DRIVER : '';
  const files = new Map(Array.from(answerKey.files, ([path, file]) => [`${place}/${path}`, file]));
  if (composite)
    files.set(`${DRIVER}/run.py`, { bytes: readFileSync(resourcePath('verifiers', 'workbuddy.py')) });
  await sandbox.write(files);

  const command = composite
    ? `command -v python3 || exit ${NO_PACKAGE}; python3 ${DRIVER}/run.py`
    : 'chmod +x /tests/test.sh && /tests/test.sh';
  // The working folder under its own name, and not by the link to it.
  const ran = await sandbox.exec(`cd -P . && ${command}`, { env, timeoutMs: seconds * 1000, signal });
  signal.throwIfAborted();
  if (ran.timedOut) return { error: `The verifier was still running after ${seconds} s.` };
  if (composite && ran.exitCode === NO_PACKAGE) return { error: UNSCORED };

  const reward = rewardIn((await sandbox.collect(RESULTS)).files, composite);
  if (reward !== null) return { passed: reward, total: 1 };
  return {
    error: `The verifier ended with code ${String(ran.exitCode)}, and left no reward from 0 to 1 in ${RESULTS}${composite ? ', or its own judge failed' : ''}.`,
  };
}

const share = z.number().min(0).max(1);
const optionalShare = share.optional().catch(undefined);

const rewardsSchema = z.union([
  share,
  z.object({ reward: share }).transform(({ reward }) => reward),
  z.record(z.string(), share).transform((rewards) => mean(Object.values(rewards))),
]);

const scoreSchema = z
  .object({
    reward: optionalShare,
    overall: optionalShare,
    test_pass_rate: optionalShare,
    tests_passed: z.number().catch(NaN),
    tests_total: z.number().catch(NaN),
    test_status: z.unknown().optional(),
  })
  // WorkBuddy scores its own judge's failure 0.
  .refine(({ test_status }) => test_status !== 'judge_error')
  .transform((score) =>
    score.test_status === 'build_error'
      ? 0
      : (score.reward ?? score.overall ?? score.test_pass_rate ?? score.tests_passed / score.tests_total),
  )
  .pipe(share);

/** Several named rewards count alike, unless one is called `reward`. */
export function rewardIn(results: Files, composite: boolean): number | null {
  const file = composite
    ? results.get('score.json')
    : (results.get('reward.json') ?? results.get('reward.txt'));
  const text = textOf(file?.bytes ?? new Uint8Array()).trim();
  try {
    // `bc` writes .5, which is no JSON.
    return (composite ? scoreSchema : rewardsSchema).parse(
      /^[\d.]+$/.test(text) ? Number(text) : JSON.parse(text),
    );
  } catch {
    return null;
  }
}
