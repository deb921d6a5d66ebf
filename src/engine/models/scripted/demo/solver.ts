import type { ScriptedRequest } from '../script.ts';
import { bash, demoResource, type Role, write } from './role.ts';
import { PROFILER, type Trade, tradeOf } from './trades.ts';

export function* solve({ messages, tools }: ScriptedRequest): Role {
  const said = (role: string): string => messages.find((message) => message.role === role)?.content ?? '';
  const [system, prompt] = [said('system'), said('user')];
  const trade = tradeOf(prompt);
  const analysis = trade?.analyses.find(([phrase]) => prompt.includes(phrase))?.[1];
  if (!trade || !analysis) {
    yield { text: 'Looking at the inputs.', calls: [bash('ls -lR inputs')] };
    return 'I am a scripted model and know only the starter ledgers and logs, so I cannot do this task.';
  }

  yield { text: 'Let me see what the inputs look like.', calls: [bash('head -n 5 inputs/*')] };

  /** What the harness brought to light, by the name that the solution's lines go by. */
  const learnt = new Map<string, string>();
  if (tools.includes('skill') && system.includes(trade.skill)) {
    const [skill = ''] = yield {
      reasoning: `The ${trade.skill} skill is meant for this kind of task.`,
      calls: [{ name: 'skill', args: { name: trade.skill } }],
    };
    for (const { name, phrase, resolve } of trade.rules)
      if (skill.includes(phrase)) learnt.set(name, resolve);
  }
  if (system.includes(PROFILER)) {
    const [profile = ''] = yield {
      reasoning: 'I have seen only the first lines. The harness has a script that profiles whole files.',
      calls: [bash(`python3 ${PROFILER}`)],
    };
    if (profile.includes('repeated')) learnt.set('repeats', 'Lines that were exported twice count once.');
  }

  const findings = [...learnt.values()];
  yield {
    reasoning: [trade.glance, ...findings].join(' '),
    text: 'Writing a script to work out the figures.',
    calls: [write('solve.py', solution(trade, analysis, learnt))],
  };
  const [output = ''] = yield {
    calls: [bash('mkdir -p output && python3 solve.py && cat output/answer.json')],
  };
  if (!output.includes('}')) return 'The script failed, and I am a scripted model that cannot mend it.';
  return ['The figures are in output/answer.json.', ...findings].join(' ');
}

/** A line marked `# if NAME` is written only once NAME was learnt, and one marked `# unless NAME` only before. */
function solution(trade: Trade, analysis: string, learnt: ReadonlyMap<string, string>): string {
  return demoResource(`solutions/${trade.solution}`)
    .replace(/^(.*) {2}# (if|unless) (\w+)\n/gm, (_, code: string, mode: string, name: string) =>
      learnt.has(name) === (mode === 'if') ? `${code}\n` : '',
    )
    .replace('# analysis', analysis);
}
