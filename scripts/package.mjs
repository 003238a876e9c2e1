import { buildVsix } from './vsix.mjs';

await buildVsix();
