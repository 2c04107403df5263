// Borrowing part of a storage, as jobs do.

import '../primitives/from-source';
import { dtypes } from '../../lib/core/dtype';
import type { Storage } from '../../lib/core/storage';
import { BufferStorage } from '../../lib/memory/storage';

const { uint8 } = dtypes;

function lend(...spans: [number, number][]): [lender: Storage, borrower: Storage] {
  const lender = BufferStorage.take(64);
  lender.fill(1);
  return [lender, lender.borrow(spans.length > 0 ? spans : undefined) as Storage];
}

const shareBlock = (a: Storage, b: Storage): boolean => a.forReading() === b.forReading();

test('a write moves the lender only at the bytes that were borrowed', () => {
  const moves = Array.from({ length: 64 }, (_, at) => {
    const [lender, borrower] = lend([9, 11], [30, 30], [62, 64]);
    lender.write(at, uint8, 2);
    return shareBlock(lender, borrower) ? [] : [[at, borrower.read(at, uint8)]];
  });
  expect(moves.flat()).toEqual([9, 10, 62, 63].map((at) => [at, 1]));
});

test('with no spans, every byte is borrowed', () => {
  const [lender, borrower] = lend();
  lender.write(63, uint8, 2);
  expect(borrower.read(63, uint8)).toBe(1);
});

test('a borrower that writes, anywhere, leaves the lender as it was', () => {
  const [lender, borrower] = lend([0, 8]);
  borrower.write(40, uint8, 2);
  expect([lender.read(40, uint8), lender.isClaimed]).toEqual([1, false]);
});

test('a buffer that is borrowed is never exposed, even if no byte of it is read', () => {
  const lender = BufferStorage.takeFixed(4096);
  const borrower = lender.borrow([]) as Storage;
  expect(lender.expose().buffer).not.toBe(borrower.forReading().bytes.buffer);
});

test('the claim ends with the last borrower', () => {
  const [lender, first] = lend([0, 8]);
  const second = lender.borrow([[8, 16]]) as Storage;
  first.dispose();
  lender.write(0, uint8, 2);
  expect([shareBlock(lender, second), lender.isClaimed]).toEqual([true, true]);
  second.dispose();
  expect(lender.isClaimed).toBe(false);
});
