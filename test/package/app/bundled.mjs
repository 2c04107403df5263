// The entry point that is given to a bundler.
import { workout } from './workout.mjs';

workout().then(() => console.log('passed'));
