import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { api } from '../../api/client';
import { signOut, useSession } from '../../api/session';
import { Button, Menu, toast, toastError } from '../../ui';
import { t } from '../../wording';
import { FormDialog, TextField, useDialog, useForm, type Closable } from '../parts';
import { NewPassword } from './NewPassword';

const words = t.console.session;

export function AccountMenu(): ReactNode {
  const name = useSession((state) => state.session?.user?.name ?? '');
  const hasPassword = useSession((state) => !state.session?.user?.oidc);
  const [, navigate] = useLocation();
  const [dialog, open] = useDialog();
  return (
    <>
      <Menu
        items={[
          ...(hasPassword ? [{ label: words.changePassword, icon: 'mdi:form-textbox-password', run: () => open((props) => <PasswordDialog {...props} />) }] : []),
          { label: t.admin.tokens.title, icon: 'mdi:key-outline', run: () => navigate('/tokens') },
          'separator',
          { label: words.signOut, icon: 'mdi:logout', run: () => void signOut().catch(toastError) },
        ]}
        trigger={
          <Button kind="quiet" className="account" icon="mdi:account-circle-outline" aria-label={words.account(name)}>
            <span className="truncate">{name}</span>
          </Button>
        }
      />
      {dialog}
    </>
  );
}

function PasswordDialog({ onClose }: Closable): ReactNode {
  const [body, bind] = useForm({ current_password: '', new_password: '' });
  const submit = (): Promise<void> => api.post('/session/password', { body }).then(() => toast(words.passwordChanged));
  return (
    <FormDialog title={words.changePassword} description={words.changePasswordHint} action={t.actions.save} {...{ submit, onClose }}>
      <TextField label={words.currentPassword} required type="password" autoComplete="current-password" {...bind('current_password')} />
      <NewPassword label={words.newPassword} {...bind('new_password')} />
    </FormDialog>
  );
}
