const KEY = 'token';

/** Moves a token from the address to this origin's storage, where reloads and other tabs find it. */
function adoptToken(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get(KEY);
  if (!token) return;
  localStorage.setItem(KEY, token);
  history.replaceState(null, '', location.pathname + location.search);
}

adoptToken();
addEventListener('hashchange', adoptToken);

export function currentToken(): string | null {
  return localStorage.getItem(KEY);
}
