import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const web = join(import.meta.dirname, '../..');

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length));
}

/** Builds the binary once, with the source as it stands in place of dist. WEIR_BINARY names one to test instead. */
function buildWeir(folder: string): string {
  const [dist, fresh, overlay, binary] = [join(web, 'dist'), join(folder, 'dist'), join(folder, 'overlay.json'), join(folder, 'weir')];
  execFileSync('npx', ['vite', 'build', '--logLevel=warn'], { cwd: web, stdio: 'inherit', env: { ...process.env, WEIR_WEB_OUT: fresh } });
  const replaced = [...filesIn(dist).map((file) => [dist + file, '']), ...filesIn(fresh).map((file) => [dist + file, fresh + file])];
  writeFileSync(overlay, JSON.stringify({ Replace: Object.fromEntries(replaced) }));
  execFileSync('go', ['build', '-overlay', overlay, '-o', binary, './cmd/weir'], { cwd: join(web, '..'), stdio: 'inherit' });
  return binary;
}

export default function build(): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'weir-e2e-'));
  process.env.WEIR_BINARY ||= buildWeir(folder);
  process.env.WEIR_MOCK_MODEL = join(folder, 'mockmodel');
  process.env.WEIR_MOCK_MAIL = join(folder, 'mockmail');
  process.env.WEIR_MOCK_AGENT = join(folder, 'mockagent');
  process.env.WEIR_MOCK_OIDC = join(folder, 'mockoidc');
  execFileSync('go', ['build', '-o', folder, './internal/testkit/agenttest/mockagent', './internal/testkit/oauthtest/mockoidc', './internal/testkit/modeltest/mockmodel', './internal/testkit/smtptest/mockmail'], { cwd: join(web, '..'), stdio: 'inherit' });
  return () => rmSync(folder, { recursive: true });
}
