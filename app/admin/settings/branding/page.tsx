import { Card, Checkbox, Draft, Field, Form, FormActions, Input, PageHeader, Submit } from '@/app/_components/ui';
import { adminPage } from '@/app/_lib/actor';
import { currentBranding } from '@/app/_lib/branding';
import { MAX_LOGO_BYTES } from '@/lib/operations/branding/update-branding';
import { brandingStamps } from '@/lib/operations/install/edit-install';
import { saveBranding } from './actions';
import { ColourInput, LogoInput } from './inputs';

export const metadata = { title: 'Branding' };

export default async function BrandingPage() {
  const { can } = await adminPage();
  const branding = await currentBranding();
  const { name, accent, replyTo, logoUrl } = branding;
  return (
    <>
      <PageHeader
        back={{ href: '/admin/settings', label: 'Settings' }}
        title="Branding"
        description="How you appear to your subscribers: in the portal, on the sign-in page and in every mail."
      />
      <Card className="max-w-2xl">
        <Form action={saveBranding} success="Branding saved">
          <Draft stamps={brandingStamps(branding)}>
            <fieldset disabled={!can('manageInstall')} className="flex min-w-0 flex-col gap-4">
              <Field name="name" label="Name">
                <Input defaultValue={name} required />
              </Field>
              <Field
                name="accent"
                label="Accent colour"
                hint="It is darkened or lightened where it would be hard to see."
              >
                <ColourInput defaultValue={accent} />
              </Field>
              <Field
                name="logo"
                label="Logo"
                optional
                hint={`A square PNG, JPEG, WebP or SVG of up to ${MAX_LOGO_BYTES / 1024} KB that works on light and dark. Mails cannot show an SVG.`}
              >
                <LogoInput key={logoUrl} maxBytes={MAX_LOGO_BYTES} />
              </Field>
              {logoUrl && <Checkbox key={logoUrl} name="removeLogo" label="Remove the present logo" />}
              <Field name="replyTo" label="Reply address" optional hint="Where answers to alerts and invitations go.">
                <Input type="email" defaultValue={replyTo ?? ''} placeholder="support@example.com" />
              </Field>
            </fieldset>
          </Draft>
          {can('manageInstall') && (
            <FormActions>
              <Submit>Save</Submit>
            </FormActions>
          )}
        </Form>
      </Card>
    </>
  );
}
