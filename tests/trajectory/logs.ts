// Small files in each format, shaped as the programs write them.

export const jsonl = (...events: object[]) => events.map((event) => `${JSON.stringify(event)}\n`).join('');

export const atif = (steps: object[], more: object = {}) => ({
  schema_version: 'ATIF-v1.7',
  agent: { name: 'agent', version: '1' },
  steps: steps.map((step, index) => ({ step_id: index + 1, source: 'agent', message: '', ...step })),
  ...more,
});

export const delegating = (...refs: object[]) => ({
  tool_calls: [{ tool_call_id: 'c', function_name: 'task', arguments: {} }],
  observation: { results: [{ source_call_id: 'c', content: 'Back.', subagent_trajectory_ref: refs }] },
});

const tokens = { total: 130, input: 100, output: 5, reasoning: 3, cache: { read: 20, write: 2 } };
const tool = (tool: string, state: object) => ({
  type: 'tool',
  tool,
  callID: tool,
  state: { status: 'completed', input: {}, output: '', time: { start: 1000, end: 1040 }, ...state },
});

const OPENCODE_REPLIES = [
  [
    { type: 'step-start' },
    { type: 'reasoning', text: 'Think.' },
    { type: 'text', text: 'Start.' },
    tool('bash', { input: { command: 'exit 3' }, output: 'no\n', metadata: { exit: 3 } }),
    tool('read', { status: 'error', error: 'File not found' }),
    tool('task', { output: 'Back.', metadata: { sessionId: 'ses_child' } }),
    { type: 'step-finish', tokens, cost: 0.5 },
  ],
  [{ type: 'step-start' }, { type: 'text', text: 'Done.' }, { type: 'step-finish', tokens, cost: 0 }],
];

export const OPENCODE_RUN = jsonl(
  ...OPENCODE_REPLIES.flat().map((part) => ({ type: 'event', sessionID: 'ses_main', part })),
  { type: 'error', sessionID: 'ses_main', error: { name: 'APIError', data: { message: 'Overloaded' } } },
);

export function openCodeExport(id: string, replies: object[][] = OPENCODE_REPLIES) {
  const messages = [
    { info: { role: 'user' }, parts: [{ type: 'text', text: `Go, ${id}.` }] },
    ...replies.map((parts) => ({ info: { role: 'assistant', providerID: 'gw', modelID: 'm' }, parts })),
  ];
  return JSON.stringify({ info: { id, version: '1.19.5' }, messages }, null, 2);
}

const item = (type: string, item: object) => ({ type: `item.${type}`, item });
const command = { type: 'command_execution', aggregated_output: '', exit_code: null, status: 'in_progress' };

export const CODEX_EXEC = jsonl(
  { type: 'thread.started', thread_id: 't' },
  item('completed', { id: '0', type: 'error', message: 'Only a warning.' }),
  { type: 'turn.started' },
  item('completed', { id: '1', type: 'reasoning', text: 'Think.' }),
  item('started', { ...command, id: '2', command: 'exit 3' }),
  item('started', { ...command, id: '3', command: 'sleep 99' }),
  item('completed', {
    ...command,
    id: '2',
    command: 'exit 3',
    aggregated_output: 'no\n',
    exit_code: 3,
    status: 'failed',
  }),
  item('completed', {
    id: '4',
    type: 'file_change',
    changes: [{ path: 'a', kind: 'add' }],
    status: 'completed',
  }),
  item('completed', { id: '5', type: 'agent_message', text: 'Done.' }),
  { type: 'turn.completed', usage: { input_tokens: 500, cached_input_tokens: 40, output_tokens: 28 } },
);

const line = (type: string, payload: object) => ({ timestamp: '2027-01-02T06:00:00Z', type, payload });
const said = (role: string, text: string) =>
  line('response_item', { type: 'message', role, content: [{ type: 'input_text', text }] });
const usage = (replies: number) => ({ input_tokens: 100 * replies, output_tokens: 7 * replies });
const count = (replies: number) =>
  line('event_msg', {
    type: 'token_count',
    info: { total_token_usage: usage(replies), last_token_usage: usage(1) },
  });

export const CODEX_ROLLOUT = jsonl(
  line('session_meta', { id: 'main', cli_version: '0.177.4', base_instructions: { text: 'Be useful.' } }),
  line('turn_context', { model: 'local' }),
  said('user', 'Go.'),
  line('event_msg', { type: 'user_message', message: 'Go.' }),
  line('response_item', {
    type: 'reasoning',
    summary: [{ type: 'summary_text', text: 'Think.' }],
    content: null,
  }),
  line('response_item', {
    type: 'function_call',
    name: 'exec_command',
    arguments: '{"cmd":"exit 3"}',
    call_id: 'a',
  }),
  line('response_item', {
    type: 'custom_tool_call',
    name: 'apply_patch',
    input: '*** Begin Patch',
    call_id: 'b',
  }),
  line('response_item', { type: 'function_call', name: 'spawn_agent', arguments: '{}', call_id: 'c' }),
  line('token_usage_record', { usage: usage(1), thread_token_usage: usage(1) }),
  line('event_msg', { type: 'item_completed', item: { id: 'a', status: 'failed', exit_code: 3 } }),
  line('event_msg', { type: 'item_completed', item: { id: 'c', receiver_thread_ids: ['child'] } }),
  line('response_item', { type: 'custom_tool_call_output', call_id: 'b', output: 'Patched.' }),
  line('response_item', { type: 'function_call_output', call_id: 'a', output: 'no\n' }),
  line('response_item', { type: 'function_call_output', call_id: 'c', output: '{"agent_id":"child"}' }),
  count(1),
  said('assistant', 'Done.'),
  count(2),
  count(2),
);

export const CODEX_CHILD = jsonl(
  line('session_meta', { id: 'child' }),
  said('assistant', 'Child done.'),
  count(1),
);
