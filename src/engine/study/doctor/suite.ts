import { isLocal } from '../../models/settings.ts';
import { policyOf } from '../../sandbox/egress/policy.pure.ts';
import { findEngine } from '../../sandbox/index.ts';
import { OFFICE_IMAGE } from '../../sandbox/settings.pure.ts';
import { textOf } from '../../files.ts';
import { readSuite } from '../../tasks/suite.ts';
import type { ContainerRecipe } from '../../tasks/workspace.ts';
import { counted, listed } from '../../text.pure.ts';
import { checkCheckers } from '../grading/compile.ts';
import type { Setup } from '../manifest.ts';
import type { Plan } from '../plan.ts';
import { officeAdvice } from '../suite-defaults.ts';
import { NEEDS_DOCKER, recipesOf } from '../task-containers.ts';
import { type Check, check, type Finding } from './check.ts';

const DOWNLOADS =
  /^[^#\n]*\b(apt(-get)? +(update|install)|pip3? +install|uvx?|npm +(i|install|ci)|(curl|wget) .*https)\b/m;

/** What a study's tasks still lack, and what would keep it from running with no network. */
export async function checkSuite(plan: Plan): Promise<Check[]> {
  const { setup } = plan;
  const recipes = recipesOf(plan);
  const advice = officeAdvice(setup);
  const checks = await Promise.all([
    check('grading', () => checkGrading(plan)),
    recipes.size > 0 && check('task images', () => checkImages(setup, recipes)),
  ]);
  const office: Check | false = advice !== null && {
    name: `image ${OFFICE_IMAGE}`,
    status: 'warning',
    detail: advice,
  };
  return [...checks, office, checkOffline(setup)].filter((found) => found !== false);
}

async function checkGrading(plan: Plan): Promise<Finding> {
  const { spec, models } = plan.setup;
  await checkCheckers(plan);
  const suite = await readSuite(spec.tasks);
  const counts = { check: 0, rubric: 0, verifier: 0, criteria: 0 };
  const [keyless, downloading, composite]: [string[], string[], string[]] = [[], [], []];
  for (const id of new Set(plan.runs.map(({ task }) => task.id))) {
    const key = await suite.answerKey(id);
    if (!key) keyless.push(id);
    else counts[key.kind]++;
    if (key?.kind === 'rubric') counts.criteria += key.rubric.criteria.length;
    if (key?.kind === 'verifier' && key.verifier.runner === 'composite') composite.push(id);
    const script = key?.files.get('tests/test.sh');
    if (script && DOWNLOADS.test(textOf(script.bytes))) downloading.push(id);
  }
  const graded = [
    counts.check > 0 && `${counted(counts.check, 'task')} by check.py.`,
    counts.verifier > 0 && `${counted(counts.verifier, 'task')} by a verifier.`,
    counts.rubric > 0 &&
      `${counted(counts.rubric, 'task')} by ${models.judge}, in ${counted(counts.criteria, 'call')} for each arm and seed.`,
  ];
  const blocked = policyOf(spec.grading?.egress).mode === 'blocked';
  const lacking = [
    keyless.length > 0 && `Nothing grades ${listed(keyless, 3)}.`,
    downloading.length > 0 &&
      `The verifiers of ${listed(downloading, 3)} download their tools. Put those in the images${blocked ? ', or list their hosts in grading.egress.allow' : ' for an offline run'}.`,
    composite.length > 0 &&
      `${listed(composite, 3)} can be graded only if the image holds Python 3.12 with workbuddy_bench and harbor.`,
  ].filter(Boolean);
  return {
    status: lacking.length ? 'warning' : 'ok',
    detail: [...graded, ...lacking].filter(Boolean).join(' '),
  };
}

async function checkImages(
  { spec }: Setup,
  recipes: Map<string, ContainerRecipe>,
): Promise<Finding | string> {
  if (!['auto', 'docker'].includes(spec.sandbox.type) || !(await findEngine()))
    return { status: 'failed', detail: NEEDS_DOCKER };
  const [{ findTaskImage }, { requireEngine }] = await Promise.all([
    import('../../sandbox/docker/task-images.ts'),
    import('../../sandbox/docker/engine.ts'),
  ]);
  const engine = await requireEngine();
  const [unbuilt, unpulled] = [new Set<string>(), new Set<string>()];
  for (const [task, recipe] of recipes) {
    const { name, found } = await findTaskImage(engine, recipe);
    if (found) continue;
    if (recipe.context === null) unpulled.add(name);
    else unbuilt.add(task);
  }
  const lacking = [
    unpulled.size > 0 && `Pull ${listed([...unpulled])}.`,
    unbuilt.size > 0 &&
      `Not built yet, which needs a network: ${listed([...unbuilt])}. Run \`tackroom image build --study STUDY.yaml\`.`,
  ].filter(Boolean);
  if (lacking.length === 0) return `are there for ${counted(recipes.size, 'task')}`;
  return { status: unpulled.size ? 'failed' : 'warning', detail: lacking.join(' ') };
}

function checkOffline({ providers, spec }: Setup): Check {
  const hosted = Object.entries(providers).flatMap(([name, settings]) => (isLocal(settings) ? [] : [name]));
  const needs = [
    hosted.length > 0 && `the models of ${listed(hosted)}`,
    policyOf(spec.sandbox.egress).mode !== 'blocked' && 'what sandbox.egress allows',
    policyOf(spec.grading?.egress).mode !== 'blocked' && 'what grading.egress allows',
  ].filter(Boolean);
  const detail = needs.length
    ? `is needed for ${needs.join(', and for ')}`
    : 'is not needed for any model or agent';
  return { name: 'network', status: 'ok', detail };
}
