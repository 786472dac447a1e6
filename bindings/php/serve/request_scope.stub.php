<?php

/** @generate-class-entries */

namespace Scope {
    /**
     * The scope of the request that the caller is part of, or null outside any request.
     * Once that request has ended, the current scope stands for it.
     */
    function request_scope(): ?\Scope
    {
    }
}
