// Calls to the command that serves this page.

const PIECE = 4 << 20;

/** The server cannot be reached. */
export class Gone extends Error {}

async function post(path, body) {
  // A small request outlives the tab, so the last cell is kept even as it closes.
  const keepalive = path === "draft" && body.length < 20_000;
  const response = await fetch(path, { method: "POST", body, keepalive }).catch(() => null);
  if (!response || response.status === 403) throw new Gone("ostend has stopped");
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export const call = (path, fields) => post(path, JSON.stringify(fields));

export async function upload(name, blob) {
  for (let at = 0; at === 0 || at < blob.size; at += PIECE) {
    const query = new URLSearchParams({ name, size: blob.size });
    if (at === 0) query.set("first", "1");
    if (at + PIECE >= blob.size) query.set("last", "1");
    await post(`upload?${query}`, blob.slice(at, at + PIECE));
  }
}
