export { getWindow } from './windows.js';
