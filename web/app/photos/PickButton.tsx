import { type ComponentProps, type ReactNode, useRef } from "react";
import { Button } from "../ui/Button";

/** With `image/*` an iPhone may hand over HEIC. Given a list without it, the phone converts the photo itself. */
const accepted = "image/jpeg,image/png,image/gif,image/webp";

interface Props extends Omit<ComponentProps<typeof Button>, "onPress"> {
  multiple?: boolean;
  onPick: (files: File[]) => void;
}

/** Opens the device's picker of images. */
export function PickButton({ multiple, onPick, ...props }: Props): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button {...props} onPress={() => input.current?.click()} />
      <input
        type="file" hidden ref={input} accept={accepted} multiple={multiple}
        onChange={({ target }) => {
          onPick([...(target.files ?? [])]);
          target.value = ""; // Or the same file could not be picked again.
        }}
      />
    </>
  );
}
