import * as nd from 'stridewise';
import { type SpecialCalls, sample } from '../special-calls.js';

const sos = () => nd.signal.butter(2, 0.3);
const transfer = { b: () => [0.5, 0.3, 0.1], a: () => [1, -0.5] };

export const CALLS: SpecialCalls = [
  [/^signal\.(butter|firwin)$/, { cutoff: 0.3, numtaps: 9 }],
  [/^signal\.iirnotch$/, { w0: 0.3 }],
  [/^signal\.(sosfilt|sosfiltfilt|sosfiltZi|freqzSos)$/, { sos }],
  [/^signal\.(lfilter|filtfilt|lfilterZi|freqz)$/, transfer],
  [/^signal\.(sos)?filtfilt$/, { x: () => sample([12, 12, 12]) }],
  [/^signal\.resamplePoly$/, { up: 3 }],
];
