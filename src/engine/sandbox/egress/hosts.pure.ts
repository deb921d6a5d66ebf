export interface Target {
  /** As `normalHost` spells it. */
  host: string;
  port: number;
}

const NAME = /^(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}$/;
const MAPPED_IPV4 = /^::ffff:(\w{1,4}):(\w{1,4})$/;

/**
 * One spelling for each host, or null if it is none. Names are lower-case ASCII with no trailing dot,
 * and IPv6 has no brackets. `0x7f.1`, `2130706433` and `::ffff:7f00:1` are all `127.0.0.1`.
 */
export function normalHost(text: string): string | null {
  const url = `http://${/^[^[].*:|^:/.test(text) ? `[${text}]` : text}`;
  if (text.length > 255 || /[\s/\\?#@\p{Cc}]|\]./u.test(text) || !URL.canParse(url)) return null;

  const { hostname } = new URL(url);
  if (hostname.endsWith('.')) return normalHost(hostname.replace(/\.+$/, ''));
  if (!hostname.startsWith('[')) return NAME.test(hostname) ? hostname : null;

  const address = hostname.slice(1, -1);
  const halves = MAPPED_IPV4.exec(address)?.slice(1);
  return halves ? normalHost(`0x${halves.map((half) => half.padStart(4, '0')).join('')}`) : address;
}

/** For a host that `normalHost` has spelt. */
export function isAddress(host: string): boolean {
  return /:|^[\d.]+$/.test(host);
}

/** Splits `host`, `host:port`, `[::1]:port` or `::1`. Null if the port is out of range. */
export function splitPort(text: string): { host: string; port: number | null } | null {
  const [, host, digits] = /^(\[.*\]|[^:]*):(\d+)$/.exec(text) ?? [];
  if (host === undefined) return { host: text, port: null };
  const port = Number(digits);
  return port >= 1 && port <= 65_535 ? { host, port } : null;
}

export function parseTarget(authority: string, usualPort?: number): Target | null {
  const parts = splitPort(authority);
  const host = parts && normalHost(parts.host);
  const port = parts?.port ?? usualPort;
  return host && port ? { host, port } : null;
}

export function formatTarget({ host, port }: { host: string; port: number | null }): string {
  if (port === null) return host;
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
