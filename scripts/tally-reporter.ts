import type { Reporter, TestModule } from 'vitest/node';

/** Ends a run with one line free of colour codes, for logs and for programs that read them. */
export default class TallyReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[], unhandledErrors: readonly unknown[]): void {
    const count = (module: TestModule, state: 'passed' | 'failed'): number =>
      [...module.children.allTests(state)].length;
    let [passed, failed] = [0, unhandledErrors.length];
    for (const module of modules) {
      passed += count(module, 'passed');
      // A file that cannot be loaded has no tests, and must not count as none failed.
      failed += count(module, 'failed') || Number(module.state() === 'failed');
    }
    console.log(`${passed} passed, ${failed} failed`);
  }
}
