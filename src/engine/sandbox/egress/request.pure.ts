/** Why a request is refused, as told to the agent and shown in the log. */
export const REFUSALS = {
  blocked: 'This study blocks all network access.',
  unlisted: 'This host and port are not on the allow list.',
  denied: 'This host is on the deny list.',
  private: 'This is a loopback, private or link-local address that the policy does not name.',
  api: "This is Tackroom's own port.",
  sni: 'The TLS handshake does not name the host that was requested.',
  malformed: 'The proxy takes http:// addresses, and CONNECT with a host and port for all else.',
  busy: 'Too many requests are open at once.',
  limit: 'This rollout has used up its requests. Later ones are refused too, and are not logged.',
} as const;

export type Refusal = keyof typeof REFUSALS;

/** What a sandbox asked of the proxy. */
export interface ProxyRequest {
  /** `CONNECT` for a tunnel, which is how HTTPS travels. Empty if the request could not be read. */
  method: string;
  host: string;
  port: number | null;
  /** Of plain HTTP only. */
  path: string | null;
}

export interface ProxyOutcome {
  /** Failed: the policy allowed it, but the host was not reached. */
  verdict: 'allowed' | 'refused' | 'failed';
  /** Why it was refused, or how it failed. */
  reason: string | null;
  /** The address that was connected to. */
  address: string | null;
  /** Bytes to and from that address. */
  sent: number;
  received: number;
}
