export const ready = () => ({ screen: { 0: "READY" } });
export const doubled = ({ x }) => ({ y: 2 * x });
export const marked = () => ({ poked: { mark: 7 } });
