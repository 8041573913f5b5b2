export { Missing as default } from '@/app/_components/shell/missing';
