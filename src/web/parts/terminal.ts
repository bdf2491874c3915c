import { apiKey } from '../api.js';
import type { Call } from '../call.js';
import { curlCommand } from '../curl.js';
import { html } from '../dom.js';

/** The calls behind a result, as commands to copy. */
export function terminal(calls: readonly Call[]): HTMLElement {
  const rows = calls.map((call) => {
    const command = curlCommand(call, document.baseURI, apiKey.get() !== null);
    const code = html('pre', { tabindex: 0 }, command);
    const button = html('button', { type: 'button', 'aria-live': 'polite' }, 'Copy');
    button.addEventListener('click', async () => {
      try {
        await navigator.clipboard.writeText(command);
        button.textContent = 'Copied';
      } catch {
        // Over plain HTTP, browsers offer the clipboard on localhost alone.
        getSelection()?.selectAllChildren(code);
        button.textContent = 'Selected';
      }
      setTimeout(() => button.replaceChildren('Copy'), 1500);
    });
    return html('div', {}, code, button);
  });
  return html('section', { class: 'terminal', 'aria-label': 'The same with curl', hidden: !calls.length }, ...rows);
}
