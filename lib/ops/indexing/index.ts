export { putAlongAxis, take, takeAlongAxis } from './take.js';
