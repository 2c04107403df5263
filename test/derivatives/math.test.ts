// What finite differences cannot check: kinks, degenerate matrices, refusals and accuracy.

import * as nd from 'stridewise';

const { linalg } = nd;
type Fn = (x: nd.NDArray) => nd.NDArray;

const gradientOf = (fn: Fn, x: nd.ArrayLike) =>
  nd.grad((y: nd.NDArray) => fn(y).sum())(nd.asarray(x));
const expectGradient = (fn: Fn, x: nd.ArrayLike, expected: nd.ArrayLike) =>
  nd.testing.assertAllclose(gradientOf(fn, x), expected, { atol: 1e-12 });

test("a singular matrix's determinant has its cofactors as the gradient", () => {
  const stack = [
    [
      [1, 2],
      [2, 4],
    ],
    [
      [0, 0],
      [0, 0],
    ],
    [
      [1, 2],
      [3, 4],
    ],
  ];
  expectGradient(linalg.det, stack, [
    [
      [4, -2],
      [-2, 1],
    ],
    [
      [0, 0],
      [0, 0],
    ],
    [
      [4, -3],
      [-2, 1],
    ],
  ]);
  expectGradient(linalg.det, [[0]], [[1]]);
  expectGradient((a) => linalg.slogdet(a).logabsdet, stack[0], nd.full([2, 2], NaN));
});

test('values that repeat have a gradient', () => {
  expectGradient(linalg.svdvals, nd.eye(3, 2), nd.eye(3, 2));
  expectGradient(linalg.eigvalsh, nd.eye(3), nd.eye(3));
  expectGradient((a) => linalg.svd(a).S, nd.eye(3), nd.eye(3));
});

test('the triangle that is not read has no gradient', () => {
  const a = [
    [2, 99],
    [1, 2],
  ];
  expectGradient((x) => linalg.eigvalsh(x).get(1), a, [
    [0.5, 0],
    [1, 0.5],
  ]);
  expect(gradientOf(linalg.cholesky, a).get(0, 1).toNumber()).toBe(0);
});

test('a result that depends on an arbitrary phase or basis has NaN as its gradient', () => {
  const a = nd.random.defaultRng(1).standardNormal([6, 6]);
  const square = a.get(':3').view('complex128');
  const gradients = [
    gradientOf((x) => linalg.eigh(x).eigenvectors.imag(), square),
    gradientOf((x) => linalg.svd(x).U.imag(), square),
    gradientOf((x) => linalg.svd(x).U, a.get(':, :2')),
  ];
  for (const gradient of gradients) expect(gradient.isnan().any().item()).toBe(true);
});

test.each([2, 1, 3, 0.5, Infinity])('the norm of order %d has slope 0 at 0', (ord) => {
  expectGradient(
    (x) => linalg.vectorNorm(x, { ord, axis: 1 }),
    [
      [0, 0],
      [0, -2],
    ],
    [
      [0, 0],
      [0, -1],
    ],
  );
});

test('a distance of 0 has slope 0', () => {
  const points = [
    [0, 0],
    [3, 4],
  ];
  expectGradient((x) => nd.cdist(x, x), points, [
    [-1.2, -1.6],
    [1.2, 1.6],
  ]);
  expectGradient(
    (x) => nd.nearest(x, points, 1, { metric: 'euclidean' }).values,
    points,
    nd.zeros([2, 2]),
  );
});

test('equal elements keep their order', () => {
  expectGradient((x) => x.sort().multiply([1, 2, 3]), [5, 5, 0], [2, 3, 1]);
  expectGradient((x) => nd.unique(x), [5, 5, 0], [1, 0, 1]);
});

test('a shuffle is the same inside grad', () => {
  const shuffled: Fn = (x) => nd.random.defaultRng(3).permutation(x);
  const x = nd.linspace(0, 1, 20);
  expect(nd.vjp(shuffled, x).value.toArray()).toEqual(shuffled(x).toArray());
});

test.each<Fn>([
  (a) => nd.igamma(a, 1),
  (k) => nd.random.defaultRng(1).gamma(k, 1),
  (a) => nd.random.defaultRng(1).beta(a, 1),
])('%s has no derivative in its shape parameter', (fn) => {
  expect(() => gradientOf(fn, [2])).toThrow('no derivative');
});

// From mpmath: x, and then polygamma of orders 0 to 3.
const POLYGAMMAS = [
  [
    9.5367431640625e-7, -1048576.5772140962, 1099511627777.645, -2.305843009213694e18,
    7.253554917687775e24,
  ],
  [0.75, -1.0858608797864722, 2.5418796476716063, -5.3026332163376395, 19.7633125348506],
  [1.5, 0.03648997397857652, 0.9348022005446793, -0.82879664423432, 1.4090910340024372],
  [11.5, 2.3982391295357814, 0.09084666127454623, -0.008247469050652217, 0.001496464752269225],
  [12.25, 2.464154655185369, 0.0850551429881632, -0.007230035788993344, 0.0012284305869150693],
  [
    1048576, 13.862943134361672, 9.536747711537455e-7, -9.094955691350798e-13,
    1.7347259575202225e-18,
  ],
  [
    -9.5367431640625e-7, 1048575.4227827664, 1099511627777.645, 2.305843009213694e18,
    7.253554917687775e24,
  ],
  [-0.5, 0.03648997397857652, 8.934802200544679, -0.82879664423432, 193.40909103400244],
  [-3.25, 4.46627587235028, 19.474085068082154, 123.95521103942203, 1558.508802818279],
  [-100.875, -2.965645024977599, 67.38401011791697, -1022.2944881877983, 24591.002322640197],
];

test.each([
  ['float64', 2e-14],
  ['float32', 1.2e-7],
] as const)('the derivatives of lgamma in %s', (dtype, rtol) => {
  const table = nd.array(POLYGAMMAS);
  let derivative: Fn = (x) => x.lgamma();
  for (let order = 1; order <= 4; order++) {
    const previous = derivative;
    derivative = (x) => gradientOf(previous, x);
    nd.testing.assertAllclose(derivative(table.get(':', 0).astype(dtype)), table.get(':', order), {
      rtol,
    });
  }
});

test("rows of very different sizes leave a determinant's gradient accurate", () => {
  const scales = nd.array([[1e-10], [1], [1e10]]);
  const a = scales.multiply([
    [1, 2, 5],
    [2, 1, 7],
    [3, 1, 1],
  ]);
  const cofactors = [
    [-6, 19, -1],
    [3, -14, 5],
    [9, 3, -3],
  ];
  nd.testing.assertAllclose(gradientOf(linalg.det, a).multiply(scales), cofactors);
});

test("a determinant's third derivative is right, or NaN for a singular matrix", () => {
  const third = (a: nd.NDArray) =>
    gradientOf((x) => gradientOf((y) => gradientOf(linalg.det, y).get(0, 0), x).get(1, 1), a);
  nd.testing.assertAllclose(third(nd.eye(3)), nd.diag([0, 0, 1]), { atol: 1e-12 });
  expect(
    third(nd.ones([3, 3]))
      .isnan()
      .all()
      .item(),
  ).toBe(true);
});

test.each<Fn>([
  (x) => nd.median(x),
  (x) => nd.pad(x, 2, { mode: 'reflect' }),
  (x) => x.get(x.greater(0)),
  (x) => nd.nearest(x, x, 2).values,
  (x) => nd.cdist(x, x),
  (x) => x.lgamma(),
])('%s in float16', (fn) => {
  const x = nd.random.defaultRng(1).standardNormal([3, 4]).astype('float16');
  nd.testing.assertAllclose(gradientOf(fn, x), gradientOf(fn, x.astype('float64')), {
    rtol: 0.01,
    atol: 0.01,
  });
});
