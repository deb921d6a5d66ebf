import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { builtPath } from '../../src/engine/paths.ts';
import { tempDir } from '../support/temp.ts';

const require = createRequire(import.meta.url);

test('the real window opens the workbench', async ({ skip }) => {
  // Requiring the package would try to download the binary.
  const downloaded = existsSync(join(dirname(require.resolve('electron')), 'path.txt'));
  skip(!downloaded, "Electron's binary is missing. Run `npx install-electron`.");
  skip(
    process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY,
    'There is no display.',
  );

  const app = await _electron.launch({
    executablePath: require('electron'),
    args: [builtPath('main', 'index.js')],
    env: { ...process.env, TACKROOM_DATA: tempDir() },
  });
  onTestFinished(() => app.close());
  const page = await app.firstWindow();
  await page.getByRole('navigation', { name: 'Views' }).waitFor();
  expect(await page.evaluate('[typeof require, typeof tackroom.chooseFolder]')).toEqual([
    'undefined',
    'function',
  ]);
});
