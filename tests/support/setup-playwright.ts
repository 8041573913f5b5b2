import { run } from '../../scripts/run.js';
import { startSharedPostgres } from './postgres';

export default function setup() {
  run('node', ['scripts/build.js']);
  return startSharedPostgres();
}
