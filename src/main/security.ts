import { app, session, shell } from 'electron';

export type IsOurs = (url: string) => boolean;

function openOutside(url: string): void {
  if (/^https?:\/\//i.test(url)) void shell.openExternal(url);
}

/** Keeps every page to the engine's origin, with no permission but to copy text. */
export function confinePages(isOurs: IsOurs): void {
  const allows = (permission: string, url: string): boolean =>
    permission === 'clipboard-sanitized-write' && isOurs(url);
  session.defaultSession.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(allows(permission, requestingUrl)),
  );
  session.defaultSession.setPermissionCheckHandler((_contents, permission, origin) =>
    allows(permission, origin),
  );

  app.on('web-contents-created', (_event, contents) => {
    const stayHome = (event: Electron.Event<{ url: string }>): void => {
      if (!isOurs(event.url)) event.preventDefault();
    };
    contents.on('will-navigate', stayHome);
    contents.on('will-redirect', stayHome);
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.setWindowOpenHandler(({ url }) => {
      if (isOurs(url)) void contents.loadURL(url);
      else openOutside(url);
      return { action: 'deny' };
    });
  });
}
