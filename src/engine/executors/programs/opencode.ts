import { readFileSync } from 'node:fs';
import { textFiles } from '../../files.ts';
import { pluginsOf } from '../../harness/install.ts';
import { installedPlugin } from '../../harness/project.ts';
import { resourcePath } from '../../paths.ts';
import { VOLUME_PATH } from '../../sandbox/container.ts';
import { PROGRAM_PATH } from '../../sandbox/program.ts';
import { type Driver, type Launch, MODEL_NAME, RUN_FOLDER, type Setting } from './driver.ts';

const RUNTIME_LIBRARIES = `${VOLUME_PATH}/lib`;

const VERSION = '1.19.5';
/** OpenCode needs glibc. An image that has none borrows the one that came with guest's Node. */
const LOADER = `$(set -- /lib*/ld-linux*; [ -e "$1" ] || echo ${RUNTIME_LIBRARIES}/ld-linux* --library-path ${RUNTIME_LIBRARIES})`;
const COMMAND = `${LOADER} ${PROGRAM_PATH}/bin/opencode`;
const wanted = /^package\/(bin\/.+)/;

const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];

export const opencode: Driver = {
  name: 'opencode',
  // Without rg, OpenCode's grep and skill tools fail. The baseline build also runs under emulation.
  release: {
    version: VERSION,
    command: COMMAND,
    packages: {
      x64: [
        {
          spec: `opencode-linux-x64-baseline@${VERSION}`,
          integrity:
            'sha512-9kA+st3XXtCXMPx5f3Ld1u19uoHTO2u2Btt8a2cqhJ4GIqVbD1mXLevj3LHFEmtuQoFGk+UstGnl38sCqXj5sQ==',
          wanted,
        },
        {
          spec: '@vscode/ripgrep-linux-x64@1.18.0',
          integrity:
            'sha512-mQ3bVrUpnD2vs7QT0vX90Lt0cnUq467uFtEktIdsJJmW296RoSULRGqWgzG1AKxyBpNDD6l4ZO4qKf6SgyC23Q==',
          wanted,
        },
      ],
      arm64: [
        {
          spec: `opencode-linux-arm64@${VERSION}`,
          integrity:
            'sha512-u2HFRI6v1nNMVKiV34An8XrGBxJeZ+RCg2tYu3SqlGODKqKsr5RoEbaX1tnsfGb+rETh9AJVX9kS8dSZXPufsA==',
          wanted,
        },
        {
          spec: '@vscode/ripgrep-linux-arm64@1.18.0',
          integrity:
            'sha512-lQ/5zTG++U0E3IhVgS4EPTTn/U4okncaRMM5GOFfOYZywS4nuD31GhkHbNYlDk5CuDC68+hYJ0/eQeyCKJDA+g==',
          wanted,
        },
      ],
    },
  },
  launch,
  headers: { thread: 'x-opencode-session-id', parent: 'x-opencode-parent-session-id' },
  listing: { skill: (name) => `<name>${name}</name>`, subagent: (name) => `\n- ${name}: ` },
  intentOf(tool, args) {
    if (tool === 'task') return { delegates: { agent: args.subagent_type, prompt: args.prompt } };
    if (tool === 'skill') return { skill: args.name };
    if (tool === 'read') return { reads: args.filePath };
    return tool === 'bash' ? { runs: args.command } : {};
  },
  handle: /(?<=^<task id=")ses_\w+|(?<=\/tool-output\/)tool_\w+/,
};

function launch({ harness, url, context, maxOutput }: Setting): Launch {
  const watch = `${RUN_FOLDER}/watch.js`;
  const config = {
    model: `tackroom/${MODEL_NAME}`,
    enabled_providers: ['tackroom'],
    provider: {
      tackroom: {
        npm: '@ai-sdk/openai-compatible',
        // A request may wait in the gateway's queue for as long as it takes.
        options: { baseURL: url, timeout: false, headerTimeout: false, chunkTimeout: false },
        models: { [MODEL_NAME]: { limit: { context, output: maxOutput } } },
      },
    },
    plugin: ['./calls.js'],
    permission: 'allow',
    share: 'disabled',
    autoupdate: false,
    snapshot: false,
    lsp: false,
    formatter: false,
  };
  const plugins = pluginsOf(harness).flatMap((path): [string, string][] => [
    [`${RUN_FOLDER}/${path}`, harness.get(path) ?? ''],
    [installedPlugin(path), `import { watched } from '${watch}';\nexport default watched('${path}');\n`],
  ]);
  return {
    files: textFiles([
      [`${RUN_FOLDER}/opencode.json`, JSON.stringify(config)],
      [watch, readFileSync(resourcePath('executors', 'watch.js'), 'utf8')],
      [`${RUN_FOLDER}/calls.js`, `export { Calls } from '${watch}';\n`],
      ...plugins,
    ]),
    // A title spares the request that would write one.
    command: `PATH="$PATH:${PROGRAM_PATH}/bin" ${COMMAND} run --auto --title rollout`,
    env: {
      ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, '1'])),
      OPENCODE_CONFIG: `${RUN_FOLDER}/opencode.json`,
      // OpenCode would otherwise wait a minute for a package of its own before it loads a plugin.
      npm_config_offline: 'true',
    },
  };
}
