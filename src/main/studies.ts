import { BrowserWindow, dialog, Notification, powerSaveBlocker } from 'electron';
import type { Activity, StudyProgress } from '../api/activity.ts';

const ENDINGS: Partial<Record<StudyProgress['status'], string>> = {
  done: 'The study is done.',
  partial: 'The study ended with some work unfinished.',
  interrupted: 'The study was interrupted. It can be resumed.',
  'budget-exhausted': 'The study reached its budget.',
};

/** Shows running studies outside the window: on the dock, in notifications, and by keeping the computer awake. */
export class StudyMonitor {
  readonly #open: (id: string) => void;
  /** A notification that is garbage collected loses its click handler. */
  readonly #notifications = new Map<string, Notification>();
  #running: StudyProgress[] = [];
  #sleepBlocker: number | undefined;

  constructor(open: (id: string) => void) {
    this.#open = open;
  }

  update({ running, ended }: Activity): void {
    this.#running = running;
    const busy = running.length > 0;
    const progress = busy ? running.reduce((sum, { fraction }) => sum + fraction, 0) / running.length : -1;
    for (const window of BrowserWindow.getAllWindows()) window.setProgressBar(progress);

    if (busy) {
      this.#sleepBlocker ??= powerSaveBlocker.start('prevent-app-suspension');
    } else if (this.#sleepBlocker !== undefined) {
      powerSaveBlocker.stop(this.#sleepBlocker);
      this.#sleepBlocker = undefined;
    }

    for (const { id, name, status } of ended) {
      const body = ENDINGS[status];
      if (!body || !Notification.isSupported()) continue;
      const notification = new Notification({ title: name, body }).on('click', () => this.#open(id));
      this.#notifications.set(id, notification);
      notification.show();
    }
  }

  /** Whether the engine may stop. Asks first if that would interrupt a study. */
  async mayInterrupt(action: string): Promise<boolean> {
    const names = this.#running.filter(({ owned }) => owned).map(({ name }) => `“${name}”`);
    if (names.length === 0) return true;
    const { response } = await dialog.showMessageBox({
      type: 'question',
      message: `${new Intl.ListFormat('en').format(names)} ${names.length === 1 ? 'is' : 'are'} still running.`,
      detail: 'Finished work is kept, and you can resume from where it stops.',
      buttons: [`Stop and ${action}`, 'Keep Running'],
      defaultId: 1,
      cancelId: 1,
    });
    return response === 0;
  }
}
